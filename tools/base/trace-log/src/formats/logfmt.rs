//! `key=value` pairs.

use crate::json;
use logfmt_zerocopy::Logfmt;
use model_values::value::Value;

pub fn event(line: &str) -> Result<Value, String> {
    let (mut fields, mut end) = (Vec::new(), 0);
    for (key, written) in line.logfmt() {
        let start = json::offset_of(written, line);
        end = start + written.len();
        // The library leaves the escapes in, and they are JSON's.
        let has_escapes = line[..start].ends_with('"') && written.contains('\\');
        let unescaped = has_escapes.then(|| serde_json::from_str::<String>(&line[start - 1..=end]).ok()).flatten();
        fields.push((key.to_owned(), json::word(unescaped.as_deref().unwrap_or(written))));
    }
    if line[end..].contains("=\"") {
        return Err("a quoted value does not end on this line".to_owned());
    }
    if fields.is_empty() {
        return Err("this line has no `key=value`. If other lines come between events, set `line_pattern`.".to_owned());
    }
    Ok(json::record(fields))
}
