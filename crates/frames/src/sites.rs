//! How often each instruction has run, and marks on those at which control may leave a function
//! without a call or a return. Arriving anywhere else needs no thought, which keeps a step cheap.

use std::collections::HashSet;

use machine::{Address, Flow};

use crate::Outline;

#[derive(Clone)]
pub struct Sites {
    origin: Address,
    stride_bits: u32,
    /// For each instruction of the listing, and for the place just past them.
    sites: Vec<Site>,
    has_delay_slots: bool,
}

#[derive(Clone, Copy, Default)]
struct Site {
    visits: u64,
    marks: Marks,
    /// It runs before the jump above it lands.
    is_delay_slot: bool,
}

/// A set of the constants below.
pub type Marks = u8;
/// A function starts here.
pub const ENTRY: Marks = 1;
/// The instruction before can fall through to here, which would leave its function.
pub const BOUNDARY: Marks = 2;
/// A jump that reads as a call: nothing can reach the code after it, or its target but by a jump.
pub const ODD_JUMP: Marks = 4;
/// A jump to a routine that a macro uses, and that has no source.
pub const LEAVES_SOURCE: Marks = 8;
/// The jump that ends a round of a loop in C, after which some of its locals are new ones.
pub const ROUND_END: Marks = 16;
/// A C function starts here that is given the address of a copy of a struct, and may change that.
pub const TAKES_COPIES: Marks = 32;
/// The program's first instruction.
const START: Marks = 64;
/// A jump that follows `la ra, …`, and so may be a call that is made by hand.
pub const LINKED_JUMP: Marks = 128;

impl Sites {
    /// An address that no instruction follows.
    pub const NOWHERE: Address = Address::MAX / 2;

    /// The program starts at `start`.
    pub fn new(outline: &Outline, start: Address) -> Self {
        let listing = outline.listing();
        let mut sites = Self {
            origin: listing.origin,
            stride_bits: listing.stride_bits,
            sites: vec![Site::default(); listing.instructions.len() + 1],
            has_delay_slots: !listing.delay_slots.is_empty(),
        };
        for entry in outline.entries() {
            sites.mark_entry(outline, entry);
        }
        outline.debug.round_ends.keys().for_each(|&jump| sites.mark(jump, ROUND_END));
        for (&entry, function) in outline.debug.functions.iter().chain(&outline.prototypes) {
            if function.ty.parameters.iter().any(|ty| outline.convention.passes_by_reference(ty)) {
                sites.mark(entry, TAKES_COPIES);
            }
        }
        for &slot in &listing.delay_slots {
            if let Some(site) = sites.site(slot) {
                site.is_delay_slot = true;
            }
        }
        for (index, instruction) in listing.instructions.iter().enumerate() {
            if let (Flow::Jump(Some(target)) | Flow::Branch(Some(target)), Some(_)) =
                (instruction.flow, instruction.span)
                && listing.span(target).is_none()
            {
                sites.mark(listing.address(index), LEAVES_SOURCE);
            }
            let address = listing.address(index);
            if matches!(instruction.flow, Flow::Jump(Some(_)))
                && outline.acts_on_link(sites.before(address), "la")
            {
                sites.mark(address, LINKED_JUMP);
            }
        }
        sites.mark(start, START);
        sites.mark_boundary(outline, start);
        sites.mark_boundary(outline, listing.end);
        // Where functions are declared, what follows a jump may be a compiler's delay slot.
        if listing.functions.is_empty() || listing.delay_slots.is_empty() {
            sites.mark_odd_jumps(outline);
        }
        sites
    }

    #[inline(always)]
    pub fn at(&self, address: Address) -> Marks {
        self.sites.get(self.position(address)).map_or(0, |site| site.marks)
    }

    /// Counts a run of the instruction at `position`, and gives its marks.
    #[inline(always)]
    pub fn visit(&mut self, position: usize) -> Marks {
        let Some(site) = self.sites.get_mut(position) else { return 0 };
        site.visits += 1;
        site.marks
    }

    pub fn forget_visit(&mut self, address: Address) {
        if let Some(site) = self.site(address) {
            site.visits -= 1;
        }
    }

    /// For each instruction of the listing.
    pub fn visits(&self) -> impl Iterator<Item = u64> {
        self.sites[..self.sites.len() - 1].iter().map(|site| site.visits)
    }

    #[inline(always)]
    pub fn before(&self, address: Address) -> Address {
        address.wrapping_sub(1 << self.stride_bits)
    }

    /// As [`Listing::jump_site`](machine::Listing::jump_site).
    #[inline(always)]
    pub fn jump_site(&self, address: Address) -> Address {
        let is_slot = self.has_delay_slots
            && self.sites.get(self.position(address)).is_some_and(|site| site.is_delay_slot);
        if is_slot { self.before(address) } else { address }
    }

    #[inline(always)]
    pub fn position(&self, address: Address) -> usize {
        (address.wrapping_sub(self.origin) >> self.stride_bits) as usize
    }

    #[inline(always)]
    fn site(&mut self, address: Address) -> Option<&mut Site> {
        let index = self.position(address);
        self.sites.get_mut(index)
    }

    fn mark(&mut self, address: Address, mark: Marks) {
        if let Some(site) = self.site(address) {
            site.marks |= mark;
        }
    }

    pub fn mark_entry(&mut self, outline: &Outline, entry: Address) {
        self.mark(entry, ENTRY);
        self.mark_boundary(outline, entry);
    }

    fn mark_boundary(&mut self, outline: &Outline, address: Address) {
        if !outline.is_after_an_end(address) {
            self.mark(address, BOUNDARY);
        }
    }

    fn mark_odd_jumps(&mut self, outline: &Outline) {
        let listing = outline.listing();
        let branched_to: HashSet<Address> = (listing.instructions.iter())
            .filter_map(|it| if let Flow::Branch(target) = it.flow { target } else { None })
            .collect();
        for (index, pair) in listing.instructions.windows(2).enumerate() {
            let Flow::Jump(Some(target)) = pair[0].flow else { continue };
            let (jump, next) = (listing.address(index), listing.address(index + 1));
            let is_work_unreachable = pair[1].span.is_some_and(|span| Some(span) != pair[0].span)
                && matches!(pair[1].flow, Flow::Next | Flow::Call(_))
                && !outline.is_labelled(next)
                && !branched_to.contains(&next)
                && outline.mnemonic(next).is_some_and(|it| !it.eq_ignore_ascii_case("nop"));
            let is_like_a_function = self.at(target) & ENTRY != 0
                || outline.is_after_an_end(target) && !branched_to.contains(&target);
            // A compiler declares its functions, and leaves dead code on the way to an epilogue.
            let may_be_compiled = || {
                outline.origin(jump).is_some()
                    || !listing.functions.is_empty()
                        && listing.body(next).contains(&listing.index(target))
            };
            if is_work_unreachable && is_like_a_function && !may_be_compiled() {
                self.mark(jump, ODD_JUMP);
            }
        }
    }

    pub fn footprint(&self) -> usize {
        size_of_val(self.sites.as_slice())
    }
}
