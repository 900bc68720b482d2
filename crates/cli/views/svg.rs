//! The frames of a comparison as one SVG picture, for a slide.

use suite::compare::Comparison;
use suite::picture::{StackPicture, WordPicture};
use syntax::text::count;
use unicode_width::UnicodeWidthStr;

/// In pixels, for a 14-pixel monospace font.
const CHARACTER: f32 = 8.5;
const ROW: f32 = 24.0;
const MARGIN: f32 = 20.0;
const PADDING: f32 = 8.0;

fn fill(role: &str) -> &'static str {
    match role {
        "argument" | "home" => "#d3f0d9",
        "result" => "#ecd9f5",
        "return-address" => "#fbd9d5",
        "saved-pointer" | "scope-size" => "#fdeec2",
        "saved-register" => "#d8e4fb",
        "local" => "#cff0f2",
        _ => "#f1f1f1",
    }
}

pub fn draw(comparison: &Comparison, pictures: &[Option<StackPicture>]) -> String {
    let mut canvas = Canvas::default();
    let (mut left, mut bottom) = (MARGIN, MARGIN + 2.0 * ROW);
    for (run, picture) in comparison.runs.iter().zip(pictures) {
        let grows = if run.program.convention().stack.stride > 0 {
            "↓ addresses rise"
        } else {
            "↓ addresses fall"
        };
        let (width, height) = match picture {
            Some(picture) => canvas.column(left, [&run.title, grows], picture),
            None => {
                canvas.column(left, [&run.title, "makes no such call"], &StackPicture::default())
            }
        };
        (left, bottom) = (left + width + MARGIN, bottom.max(height));
    }
    let height = bottom + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {left} {height}\" width=\"{left}\" height=\"{height}\" \
         font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"14\" fill=\"#1c1c1c\">\n\
         <title>Stack frames under each calling convention</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        canvas.0
    )
}

#[derive(Default)]
struct Canvas(String);

impl Canvas {
    /// Draws one run under its title and subtitle, and gives the width and the bottom edge.
    fn column(
        &mut self,
        left: f32,
        [title, subtitle]: [&str; 2],
        picture: &StackPicture,
    ) -> (f32, f32) {
        let marks = |pointers: &[&str]| {
            if pointers.is_empty() { String::new() } else { format!("◂ {}", pointers.join(", ")) }
        };
        let words =
            || picture.frames.iter().flat_map(|frame| frame.slots.iter().chain(&frame.registers));
        let widest = |width: &dyn Fn(&WordPicture) -> usize| words().map(width).max().unwrap_or(0);
        let headings =
            picture.frames.iter().map(|frame| frame.title.as_str()).chain([title, subtitle]);
        let inner = headings
            .map(str::width)
            .fold(widest(&|word| word.label.width() + 2 + word.shown.width()), usize::max);
        let right = widest(&|word| marks(&word.pointers).width())
            .max(marks(&picture.free_pointers).width());
        let x = left + widest(&|word| word.offset.width()) as f32 * CHARACTER + PADDING;
        let width = inner as f32 * CHARACTER + 2.0 * PADDING;

        const GREY: &str = "fill=\"#666\"";
        const BOLD: &str = "font-weight=\"bold\"";
        let mut y = MARGIN - ROW;
        let mut next_row = || {
            y += ROW;
            y
        };
        self.text(x, next_row(), "font-weight=\"bold\" font-size=\"17\"", title);
        self.text(x, next_row(), GREY, subtitle);
        if picture.hidden_frames > 0 {
            self.text(x, next_row(), GREY, &format!("⋮ {} more", picture.hidden_frames));
        }
        for frame in &picture.frames {
            self.text(x, next_row(), BOLD, &frame.title);
            for word in &frame.slots {
                if word.skipped > 0 {
                    self.text(
                        x + PADDING,
                        next_row(),
                        GREY,
                        &format!("⋮ {}", count(word.skipped, "word")),
                    );
                }
                let y = next_row();
                self.word([x, y, width], 0, word);
                self.text(x + width + PADDING / 2.0, y, BOLD, &marks(&word.pointers));
            }
        }
        self.text(x + width + PADDING / 2.0, next_row(), BOLD, &marks(&picture.free_pointers));
        for word in picture.frames.last().into_iter().flat_map(|frame| &frame.registers) {
            self.word([x, next_row(), width], 12, word);
        }
        (x + width + right as f32 * CHARACTER + PADDING - left, next_row())
    }

    /// A register has round corners, and a stack word square ones.
    fn word(&mut self, [x, y, width]: [f32; 3], corner: u32, word: &WordPicture) {
        let fill = fill(word.role);
        self.0 += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{ROW}\" rx=\"{corner}\" fill=\"{fill}\" stroke=\"#777\"/>\n"
        );
        self.text(x - PADDING, y, "text-anchor=\"end\" fill=\"#666\"", &word.offset);
        self.text(x + PADDING, y, "", &word.label);
        self.text(x + width - PADDING, y, "text-anchor=\"end\"", &word.shown);
    }

    fn text(&mut self, x: f32, row_top: f32, attributes: &str, text: &str) {
        if !text.is_empty() {
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            self.0 +=
                &format!("<text x=\"{x}\" y=\"{}\" {attributes}>{text}</text>\n", row_top + 17.0);
        }
    }
}
