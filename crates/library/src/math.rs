//! `math.h`, from the `libm` crate, so that every host gives the same digits. The `float` forms
//! are these, rounded.

use machine::{Fault, Word};

use crate::call::{Answer, Call, Errno};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::FromRepr)]
#[strum(serialize_all = "lowercase")]
pub enum Math {
    Sqrt,
    Cbrt,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Exp,
    Exp2,
    Expm1,
    Log,
    Log2,
    Log10,
    Log1p,
    Erf,
    Erfc,
    Tgamma,
    Lgamma,
    Fabs,
    Floor,
    Ceil,
    Trunc,
    Round,
    #[strum(to_string = "rint", serialize = "nearbyint")]
    Rint,
    Pow,
    Atan2,
    Hypot,
    Fmod,
    Remainder,
    Fmin,
    Fmax,
    Fdim,
    Copysign,
    Fma,
    #[strum(to_string = "ldexp", serialize = "scalbn")]
    Ldexp,
    Frexp,
    Modf,
    Sincos,
    Lround,
    Lrint,
    Llround,
    Llrint,
    Isnan,
    Isinf,
    Isfinite,
    Signbit,
    Ilogb,
    Nextafter,
    Remquo,
}

pub fn perform(function: Math, call: &mut Call) -> Result<Answer, Fault> {
    use Math::*;
    let x = call.double()?;
    let result = match function {
        Sqrt => libm::sqrt(x),
        Cbrt => libm::cbrt(x),
        Sin => libm::sin(x),
        Cos => libm::cos(x),
        Tan => libm::tan(x),
        Asin => libm::asin(x),
        Acos => libm::acos(x),
        Atan => libm::atan(x),
        Sinh => libm::sinh(x),
        Cosh => libm::cosh(x),
        Tanh => libm::tanh(x),
        Asinh => libm::asinh(x),
        Acosh => libm::acosh(x),
        Atanh => libm::atanh(x),
        Exp => libm::exp(x),
        Exp2 => libm::exp2(x),
        Expm1 => libm::expm1(x),
        Log => libm::log(x),
        Log2 => libm::log2(x),
        Log10 => libm::log10(x),
        Log1p => libm::log1p(x),
        Erf => libm::erf(x),
        Erfc => libm::erfc(x),
        Tgamma => libm::tgamma(x),
        Lgamma => libm::lgamma(x),
        Fabs => libm::fabs(x),
        Floor => libm::floor(x),
        Ceil => libm::ceil(x),
        Trunc => libm::trunc(x),
        Round => libm::round(x),
        Rint => libm::rint(x),

        Pow => libm::pow(x, call.double()?),
        Atan2 => libm::atan2(x, call.double()?),
        Hypot => libm::hypot(x, call.double()?),
        Fmod => libm::fmod(x, call.double()?),
        Remainder => libm::remainder(x, call.double()?),
        Fmin => libm::fmin(x, call.double()?),
        Fmax => libm::fmax(x, call.double()?),
        Fdim => libm::fdim(x, call.double()?),
        Copysign => libm::copysign(x, call.double()?),
        Nextafter => libm::nextafter(x, call.double()?),
        Fma => libm::fma(x, call.double()?, call.double()?),
        Ldexp => libm::ldexp(x, call.int()?),

        Frexp => {
            let ((fraction, exponent), place) = (libm::frexp(x), call.pointer()?);
            call.memory.set_word(place, exponent)?;
            fraction
        }
        Remquo => {
            let ((remainder, quotient), place) = (libm::remquo(x, call.double()?), call.pointer()?);
            // glibc gives only the three bits that C asks for.
            call.memory.set_word(place, quotient % 8)?;
            remainder
        }
        Modf => {
            let (fraction, whole) = libm::modf(x);
            store(call, whole)?;
            fraction
        }
        Sincos => {
            store(call, libm::sin(x))?;
            store(call, libm::cos(x))?;
            return Ok(Answer::Nothing);
        }

        Lround => return Ok(Answer::Word(libm::round(x) as Word)),
        Lrint => return Ok(Answer::Word(libm::rint(x) as Word)),
        Llround => return Ok(Answer::Wide(libm::round(x) as i64)),
        Llrint => return Ok(Answer::Wide(libm::rint(x) as i64)),
        Ilogb => return Ok(Answer::Word(libm::ilogb(x))),
        Isnan => return Ok(x.is_nan().into()),
        Isinf => return Ok(Answer::Word(if x.is_infinite() { x.signum() as Word } else { 0 })),
        Isfinite => return Ok(x.is_finite().into()),
        Signbit => return Ok(x.is_sign_negative().into()),
    };
    if result.is_nan() && !x.is_nan() {
        call.error = Some(Errno::Domain);
        // The sign of a new NaN is the host's choice.
        return Ok(f64::NAN.into());
    }
    if result.is_infinite() && x.is_finite() {
        call.error = Some(Errno::Range);
    }
    Ok(result.into())
}

/// Stores through the next argument.
fn store(call: &mut Call, value: f64) -> Result<(), Fault> {
    let place = call.pointer()?;
    call.memory.set_integer(place, 64, value.to_bits() as i64)
}
