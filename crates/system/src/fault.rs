//! Why memory refuses an access. It is small data, worded only once the machine has stopped.

use machine::{Address, Fault, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAccess {
    #[error("the address {0:#010x} is not a multiple of 4, so no word starts there")]
    MisalignedWord(Address),
    #[error("the address {0:#010x} is odd, so no half word starts there")]
    MisalignedHalf(Address),
    #[error("there is no memory at the address {0:#010x}")]
    Unmapped(Address),
    #[error("the address {0:#010x} is for memory-mapped devices, which callframe leaves out")]
    Device(Address),
    #[error("the address {0:#010x} holds an instruction, which cannot be overwritten")]
    StoreToText(Address),
    #[error("the address {0:#010x} is past the stack's 4 MiB")]
    StackFull(Address),
}

use BadAccess::*;

impl BadAccess {
    /// Names the very byte that was wanted, where memory was asked for the word around it.
    pub fn at(self, byte: Address) -> Self {
        if let Unmapped(_) = self { Unmapped(byte) } else { self }
    }

    pub fn address(self) -> Address {
        let (MisalignedWord(address)
        | MisalignedHalf(address)
        | Unmapped(address)
        | Device(address)
        | StoreToText(address)
        | StackFull(address)) = self;
        address
    }
}

impl From<BadAccess> for Fault {
    #[cold]
    fn from(access: BadAccess) -> Self {
        let help = match access {
            StackFull(_) => return Fault::stack_overflow(access),
            MisalignedWord(0x7000_0000..0x8000_0000) => {
                "the stack counts in bytes: offsets and frame sizes must be multiples of 4, and an index into words must be multiplied by 4"
            }
            MisalignedWord(_) => {
                "an index into words must be multiplied by 4, and a `.space` for words needs `.align 2` before it"
            }
            MisalignedHalf(_) => "an index into half words must be multiplied by 2",
            Unmapped(_) => {
                "check that the register holds an address: `la` loads a label's address, `lw` the word stored there"
            }
            Device(_) => "use the console services, 1 to 12",
            StoreToText(_) => "put variables after `.data`",
        };
        Fault::astray(access).help(help)
    }
}

impl From<BadAccess> for Stop {
    fn from(access: BadAccess) -> Self {
        Fault::from(access).into()
    }
}
