// Made by `src/types.rs`. Change the Rust, not this.

export type Call = { title: string, result: string | null,
/**
 * From 0.
 */
depth: number,
/**
 * Its first and last stop.
 */
stops: [number, number], };

export type CaseResult = { name: string, hasPassed: boolean,
/**
 * What was run, what was expected and what happened.
 */
explanation: string, };

export type Catalog = { languages: Array<Language>, examples: Array<Example>, templates: Array<Template>, };

export type ColumnData = { heading: Heading, table: MomentTable,
/**
 * In pieces, which the moments count.
 */
output: Array<string>, cutAt: number | null,
/**
 * Its findings and its fault, as the command line prints them.
 */
reports: Array<string>, };

export type Command = { "forward": Stride } | { "backward": Stride } | { "toStep": number } | { "toCause": number } | { "toLastWrite": string } | "pause" | { "type": string } | "endInput" | { "breakpoints": Array<number> } | { "toggleWatch": string } | { "byInstruction": boolean };

export type ComparisonData = { headline: string, verdict: Outcome,
/**
 * What a reader should know before stepping.
 */
notices: Array<Notice>, columns: Array<ColumnData>, openingStop: number, costs: Array<TableRow>, costsCaveat: string, duties: Array<TableRow>, stops: Array<Stop>,
/**
 * Each before the calls that it makes.
 */
calls: Array<Call>, };

export type Console = {
/**
 * Each with its stream: `output`, `input` or `error`.
 */
pieces: Array<[string, string]>, earlierBytes: number, };

export type Example = { name: string, about: string, input: string, versions: Array<Version>, };

export type Handout = { name: string, instructions: string, cases: Array<string>,
/**
 * At least one for each machine that the lab accepts.
 */
starters: Array<Starter>,
/**
 * Opening these gives this handout again.
 */
files: Array<TextFile>, };

export type Heading = { title: string, machine: string, addressesRise: boolean, files: Array<TextFile>,
/**
 * The position in `files` of the C that it was compiled from.
 */
cFile: number | null, };

export type Instruction = { address: string, text: string, isNext: boolean, };

export type LabResult = {
/**
 * The one that the program was graded under.
 */
convention: string,
/**
 * Why no case could be run.
 */
error: string | null, cases: Array<CaseResult>, };

export type Language = { name: string, title: string, extension: string,
/**
 * The usual one first.
 */
conventions: Array<string>, dialects: Array<string>, };

export type MomentTable = { texts: Array<string>, words: Array<PackedWord>, frames: Array<PackedFrame>, moments: Array<PackedMoment>, };

export type NamedValue = { name: string, shown: string, isChanged: boolean, };

export type Notice = { text: string,
/**
 * The stop that it is about.
 */
stop: number | null, };

export type Opened = { programs: Array<OpenedProgram>, convention: string | null, lab: Handout | null, };

export type OpenedProgram = { name: string, text: string,
/**
 * None if neither its name nor its text tells.
 */
language: string | null, };

export type Outcome = "agree" | "disagree" | "undecided";

/**
 * The frame under it, its title, its stack words and its registers.
 */
export type PackedFrame = [number | null, number, Array<number>, Array<number>];

/**
 * Steps taken; file, line and C line, where line 0 is none; the number of hidden frames; the
 * innermost frame; as texts, the pointers at the free word and the caption; and pieces printed.
 */
export type PackedMoment = [number, [number, number, number], number, number | null, [number, number], number];

/**
 * Address, offset, role, label, short label, value, pointers and the address pointed at, all as
 * texts; the number of words skipped before it; and the parts of an array or a struct.
 */
export type PackedWord = [[number, number, number, number, number, number, number, number], number, Array<number>];

export type Problem = {
/**
 * With its lines of source.
 */
report: string,
/**
 * For the editor: the message and the likely fix.
 */
summary: string,
/**
 * Its place in the editor's text, in UTF-16 units.
 */
range: [number, number] | null, };

/**
 * In whatever encoding it was saved.
 */
export type RawFile = { name: string, bytes: Array<number>, };

/**
 * Why something could not be done.
 */
export type Refusal = { errors: Array<Problem>,
/**
 * Whether their ranges are in the user's convention, and not in the program.
 */
isInConvention: boolean,
/**
 * The language that the program appears to be in, in spite of its errors.
 */
fittingLanguage: string | null, };

export type Reply = { "kind": "catalog" } & Catalog | { "kind": "loaded", heading: Heading, warnings: Array<Problem>, } | { "kind": "rejected" } & Refusal | { "kind": "progress", isRunning: boolean, } | { "kind": "view" } & View | { "kind": "compared" } & ComparisonData | { "kind": "compiled", assembly: string, } | { "kind": "opened" } & Opened | { "kind": "lab" } & Handout | { "kind": "graded" } & LabResult | { "kind": "refused", reason: string, };

export type Request = "catalog" | { "load": Setup } | { "run": number } | "view" | { "compare": Work } | { "compareWithOriginal": Work } | { "compile": Work } | { "open": Array<RawFile> } | { "openLab": Array<TextFile> } | { "grade": Work } | Command;

export type RunStatus = "start" | "running" | "waiting" | "stopped" | "finding" | "halted" | "failed" | "faulted";

export type Setup = { work: Work, seed: number, breakpoints: Array<number>, watches: Array<string>, byInstruction: boolean, };

export type Starter = {
/**
 * What a student picks it by.
 */
title: string, language: string, text: string, };

export type Stop = { kind: StopKind,
/**
 * The line of C that runs next.
 */
line: number | null, label: string,
/**
 * The position in `calls` of the call that begins, goes on or ends here.
 */
call: number | null,
/**
 * For each column, its moment; none where it has no such stop.
 */
moments: Array<number | null>, };

export type StopKind = "start" | "call" | "return" | "statement" | "end";

export type Stride = "step" | "over" | "out" | "continue";

export type TableRow = { label: string, cells: Array<string>, };

/**
 * A built-in convention that leaves something to choose, as a file to make one's own from.
 */
export type Template = { name: string, language: string, text: string, };

export type TextFile = { name: string, text: string, };

export type Version = { language: string,
/**
 * Empty for C, which serves for all.
 */
convention: string, text: string, };

export type View = {
/**
 * Of this one moment.
 */
table: MomentTable, status: RunStatus, message: string, fault: string | null, step: number,
/**
 * The end of the timeline so far.
 */
furthest: number,
/**
 * The line of the editor that runs next.
 */
line: number | null, instructions: Array<Instruction>, registers: Array<NamedValue>, data: Array<NamedValue>, watches: Array<NamedValue>, console: Console, findings: Array<string>, breakpoints: Array<number>, };

export type Work = { text: string,
/**
 * `c` or a machine.
 */
language: string,
/**
 * A built-in one, or `own`. Empty for the usual one, or the one that the code appears to follow.
 */
convention: string,
/**
 * The text of a convention's file.
 */
ownConvention: string, dialect: string,
/**
 * What the program reads first. Its last line needs no newline.
 */
input: string,
/**
 * The files of the lab that it answers, if it does.
 */
lab: Array<TextFile>,
/**
 * The case of that lab that it runs as. Empty for the whole program.
 */
case: string, };
