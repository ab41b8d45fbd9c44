//! What the page and its diagrams both call things.

use crate::report::Tone;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Bad => "bad",
        Tone::Open => "open",
        Tone::Good => "good",
    }
}

pub fn anchor(label: &str) -> String {
    utf8_percent_encode(label, NON_ALPHANUMERIC).to_string().replace('%', "-")
}
