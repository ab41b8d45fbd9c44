//! Small helpers for wording messages.

const MAX_NAME_BYTES: usize = 500;

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 state`, `2 states`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// At most `limit` characters of `text`, with a mark where it was cut.
pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text.to_owned(),
    }
}

/// ` Did you mean X?` when a candidate is close to `name`, and otherwise nothing.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let distance = |candidate: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &candidate.to_lowercase());
    candidates
        .into_iter()
        // The distance takes time and memory by the product of the lengths.
        .filter(|candidate| name.len().max(candidate.len()) <= MAX_NAME_BYTES)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= name.len() / 3)
        .min()
        .map_or_else(String::new, |(_, closest)| format!(" Did you mean {closest}?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_in_threes() {
        assert_eq!([0, 999, 1000, 1234567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!(shortened("äöü", 2), "äö ...");
        assert_eq!(shortened("äöü", 3), "äöü");
    }

    #[test]
    fn only_close_names_are_suggested() {
        assert_eq!(did_you_mean("TypeOk", ["Init", "TypeOK"]), " Did you mean TypeOK?");
        assert_eq!(did_you_mean("Safety", ["Init", "TypeOK"]), "");
        assert_eq!(did_you_mean(&"a".repeat(1 << 20), [&*"a".repeat(1 << 20)]), "");
    }
}
