//! Puts together the numbered messages that TLC prints under `-tool`.

use serde::{Deserialize, Serialize};
use system::process::MAX_LINE_BYTES;
use tla_model::source_map::numbers_between;

/// TLC's numbers for the messages that we act on.
pub mod code {
    pub const OUT_OF_MEMORY: u32 = 1001;
    pub const TOO_MANY_INITIAL_STATES: u32 = 1002;
    pub const OUT_OF_MEMORY_IN_LIVENESS: u32 = 1003;
    pub const STACK_OVERFLOW: u32 = 1005;
    pub const BAD_COMMAND_LINE: u32 = 1102;
    pub const NESTED_EXPRESSIONS: u32 = 2103;
    pub const ASSUMPTION_FALSE: u32 = 2104;
    pub const INVARIANT_VIOLATED_INITIALLY: u32 = 2107;
    pub const PROPERTY_VIOLATED_INITIALLY: u32 = 2108;
    pub const UNASSIGNED_VARIABLE: u32 = 2109;
    pub const INVARIANT_VIOLATED: u32 = 2110;
    pub const INVARIANT_UNEVALUATED: u32 = 2111;
    pub const ACTION_PROPERTY_VIOLATED: u32 = 2112;
    pub const DEADLOCK: u32 = 2114;
    pub const TEMPORAL_PROPERTY_VIOLATED: u32 = 2116;
    pub const NO_INITIAL_STATES: u32 = 2118;
    pub const ERROR_STATE: u32 = 2120;
    pub const BEHAVIOUR_FOLLOWS: u32 = 2121;
    pub const BACK_TO_STATE: u32 = 2122;
    pub const ASSERTION_FAILED: u32 = 2132;
    pub const UNKNOWN_SUBSCRIPT: u32 = 2139;
    pub const PARTIAL_SUBSCRIPT: u32 = 2140;
    pub const UNKNOWN_TLCGET: u32 = 2145;
    pub const FINGERPRINT_FAILED: u32 = 2147;
    pub const LIVENESS_START: u32 = 2192;
    pub const SUCCESS: u32 = 2193;
    pub const DEPTH: u32 = 2194;
    pub const STATISTICS: u32 = 2199;
    pub const BARE_STATE: u32 = 2216;
    pub const STATE: u32 = 2217;
    pub const STUTTERING: u32 = 2218;
    pub const SANY_END: u32 = 2219;
    pub const SANY_START: u32 = 2220;
    pub const CONSTANT_UNASSIGNED: u32 = 2222;
    pub const TAUTOLOGY: u32 = 2253;
    pub const PROPERTY_OF_ONE_STATE: u32 = 2255;
    pub const NO_INITIAL_STATES_IN_CONSTRAINT: u32 = 2256;
    pub const PROPERTY_IS_FAIRNESS: u32 = 2258;
    pub const VERSION: u32 = 2262;
    pub const LASSO_FOLLOWS: u32 = 2264;
    pub const LIVENESS_END: u32 = 2267;
    pub const LIVENESS_WITH_SYMMETRY: u32 = 2279;
    pub const LIVENESS_WITH_CONSTRAINT: u32 = 2284;
    pub const POSTCONDITION_FALSE: u32 = 2404;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    Information,
    Error,
    Warning,
    State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub code: u32,
    pub class: Class,
    pub text: String,
    /// The code of a message that this one quotes as its cause.
    pub cause: Option<u32>,
}

impl Message {
    /// Whether this lists the expressions that an earlier error arose in, the innermost last.
    pub fn is_evaluation_stack(&self) -> bool {
        matches!(self.code, code::NESTED_EXPRESSIONS | code::FINGERPRINT_FAILED)
    }
}

pub enum Framed {
    /// The line belongs to no message.
    Outside,
    Inside,
    Complete(Message),
}

#[derive(Default)]
pub struct Framer {
    open: Option<Message>,
    quoted: usize,
}

impl Framer {
    pub fn is_in_state(&self) -> bool {
        self.open.as_ref().is_some_and(|message| message.class == Class::State)
    }

    pub fn line(&mut self, line: &str) -> Framed {
        const START: &str = "@!@!@STARTMSG ";
        const END: &str = "@!@!@ENDMSG ";
        // A quoted message starts in mid-line. A marker that is not at a line's end is a user's string.
        let marked = |marker| line.rfind(marker).filter(|_| line.ends_with(" @!@!@")).map(|at| line.split_at(at));
        let start = marked(START).and_then(|(before, marker)| Some((before, numbers_between(marker, [START, ":"])?.0)));
        let Some(message) = &mut self.open else {
            let Some((_, [code, class])) = start else { return Framed::Outside };
            let class = match class {
                0 => Class::Information,
                3 => Class::Warning,
                4 => Class::State,
                _ => Class::Error,
            };
            self.open = Some(Message { code, class, text: String::new(), cause: None });
            return Framed::Inside;
        };
        if let Some((before, [code, _])) = start {
            self.quoted += 1;
            message.cause.get_or_insert(code);
            append(&mut message.text, before.trim_start_matches(": "));
        } else if !line.starts_with(END) {
            append(&mut message.text, line);
            append(&mut message.text, "\n");
        } else if self.quoted > 0 {
            self.quoted -= 1;
        } else {
            message.text.truncate(message.text.trim_end().len());
            return self.open.take().map_or(Framed::Inside, Framed::Complete);
        }
        Framed::Inside
    }
}

fn append(text: &mut String, more: &str) {
    text.push_str(&more[..more.floor_char_boundary(MAX_LINE_BYTES.saturating_sub(text.len()))]);
}
