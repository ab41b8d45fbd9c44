//! `test.xml`, with a case for each property.

use verdicts::result::{CheckResult, Status, Verdict};

fn escaped(text: &str) -> String {
    let mut xml = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '"' => xml.push_str("&quot;"),
            '\n' | '\t' => xml.push(character),
            // XML cannot hold these, even escaped.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => xml.push('\u{fffd}'),
            _ => xml.push(character),
        }
    }
    xml
}

/// The cases fail exactly when the test does. `log` is what the test printed.
pub fn render(result: &CheckResult, log: &str) -> String {
    let problem =
        |tag: &str, message: &str| format!("<{tag} message=\"{}\">{}</{tag}>", escaped(message), escaped(log));
    let mut cases: Vec<(String, String)> = Vec::new();
    for checked in &result.properties {
        let body = match checked.status {
            Status::Violated if !result.expectation_met => problem("failure", &result.summary),
            Status::Unknown => "<skipped message=\"The check stopped before it could tell.\"/>".to_owned(),
            _ => String::new(),
        };
        cases.push((checked.property.to_string(), body));
    }
    let is_explained = result.expectation_met || cases.iter().any(|(_, body)| body.starts_with("<failure"));
    if !is_explained || cases.is_empty() {
        let body = match result.verdict {
            _ if result.expectation_met => String::new(),
            Verdict::Incomplete => problem("error", &result.summary),
            _ => problem("failure", &result.expectation_remark().unwrap_or_else(|| result.summary.clone())),
        };
        cases.push((format!("expect {}", result.expect), body));
    }

    let label = escaped(&result.label);
    let count = |tag: &str| cases.iter().filter(|(_, body)| body.starts_with(tag)).count();
    let (tests, failures, errors, skipped) = (cases.len(), count("<failure"), count("<error"), count("<skipped"));
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{label}\" tests=\"{tests}\" \
         failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\">\n"
    );
    for (name, body) in &cases {
        xml += &format!("    <testcase name=\"{}\" classname=\"{label}\">{body}</testcase>\n", escaped(name));
    }
    xml + &format!("    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n", escaped(log))
}
