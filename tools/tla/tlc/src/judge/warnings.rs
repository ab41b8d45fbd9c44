//! Classes TLC's warnings. One that is not known to be harmless is a doubt.

use super::Run;
use crate::advice::without_boilerplate;
use crate::message::code;
use diagnostics::Diagnostic;
use diagnostics::text::shortened;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;

const MAX_WARNING_CHARS: usize = 300;

/// They are about speed or style, or about an expression to which TLC gives its true value.
const HARMLESS: [u32; 14] = [1000, 2141, 2142, 2143, 2144, 2149, 2257, 2259, 2270, 2300, 2400, 2401, 2402, 2403];

pub fn record(run: &Run<'_>, finding: &mut Finding) {
    for message in &run.transcript.warnings {
        let text = run.map.rewrite(&without_boilerplate(&message.text));
        let words = shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), MAX_WARNING_CHARS);
        let warning = format!("{}.", words.trim_end_matches('.'));
        match message.code {
            // We find these out for ourselves, on every TLC.
            code::LIVENESS_WITH_CONSTRAINT | code::PROPERTY_OF_ONE_STATE => {}
            code::UNKNOWN_SUBSCRIPT | code::PARTIAL_SUBSCRIPT => finding.raise(Caveat::PartialSubscript { warning }),
            code::PROPERTY_IS_FAIRNESS => finding.raise(Caveat::PropertyIsAssumed),
            code if HARMLESS.contains(&code) => finding.diagnostics.push(Diagnostic::warning(text)),
            _ => finding.raise(Caveat::CheckerWarning { warning }),
        }
    }
    if run.transcript.warned_of_symmetry {
        finding.raise(Caveat::LivenessWithSymmetry);
    }
}
