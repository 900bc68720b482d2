//! The addresses at which RAM meets the outside. Every other device address is plain RAM.

/// Gives the code of the key that is held down, or 0.
pub const KEYBOARD: u16 = 0x6000;
/// Types the character whose code is written.
pub const TYPEWRITER: u16 = 0x6002;
/// Prints the number written, and a newline.
pub const PRINT: u16 = 0x7F00;
/// Gives the next number of the input.
pub const READ: u16 = 0x7F01;
/// Ends the run, because the number written was to be divided by zero.
pub const ZERO_DIVISOR: u16 = 0x7F02;
/// Performs the call of the C library in the block whose address is written.
pub const LIBRARY: u16 = 0x7F03;

#[inline(always)]
pub fn is_input(address: u16) -> bool {
    is_past_screen(address) && matches!(address, KEYBOARD | READ)
}

#[inline(always)]
pub fn is_output(address: u16) -> bool {
    is_past_screen(address) && matches!(address, TYPEWRITER | PRINT | ZERO_DIVISOR | LIBRARY)
}

/// One comparison settles it for variables, the stack and the screen.
#[inline(always)]
fn is_past_screen(address: u16) -> bool {
    address >= KEYBOARD && {
        std::hint::cold_path();
        true
    }
}
