//! Decimal numbers, read exactly: a float would make near ones equal.

/// Times and ranked numbers are kept with this many decimal places.
pub const PLACES: u32 = 18;

/// The number times ten to the power of `places`, rounded down, and whether nothing was lost.
pub fn scaled(text: &str, places: u32) -> Option<(i128, bool)> {
    text.starts_with(|first: char| first == '-' || first.is_ascii_digit()).then_some(())?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits: i128 = [whole, fraction].concat().parse().ok()?;
    let shift = exponent.parse::<i64>().ok()?.checked_add(i64::from(places) - fraction.len() as i64)?;
    let power = 10i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    if shift < 0 {
        Some((digits.div_euclid(power), digits % power == 0))
    } else {
        Some((digits.checked_mul(power)?, true))
    }
}

/// Such as `1.0` or `2e3`.
pub fn whole(text: &str) -> Option<i128> {
    scaled(text, 0).filter(|(_, is_exact)| *is_exact).map(|(number, _)| number)
}

/// The integer that a word stands for. `007` and `1e5` are likelier to be names.
pub fn in_word(word: &str) -> Option<i128> {
    let digits = word.strip_prefix('-').unwrap_or(word).as_bytes();
    whole(word)
        .filter(|_| !matches!(digits, [b'0', b'0'..=b'9', ..]) && !word.contains(['e', 'E']) && !word.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_number_is_an_integer() {
        assert_eq!(["1.0", "-20e-1", "3E2", "-0.0"].map(whole), [1, -2, 300, 0].map(Some));
        assert_eq!(["1.5", "1.0000000000000000001", "1e99", "1.2.3", "", "-", "null"].map(whole), [None; 7]);
        assert_eq!(["7.0", "007", "1e5", "1."].map(in_word), [Some(7), None, None, None]);
    }
}
