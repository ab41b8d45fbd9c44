//! Any JSON, as a value. What TLA+ has no value for, a fraction or `null`, is kept as unserializable text.

use diagnostics::text::shortened;
use model_values::itf::{Error, Scanner};
use model_values::value::Value;

const ITF_TAGS: [&str; 5] = ["#bigint", "#tup", "#set", "#map", "#unserializable"];

/// `json` must scan `text`.
pub fn value(json: &mut Scanner<'_>, text: &[u8]) -> Result<Value, Box<Error>> {
    let first = json.peek()?;
    let (position, start) = (json.position(), json.offset() as usize);
    match first {
        Some(b'"') => json.string().map(Value::Str),
        Some(b'[') => json.array(|json| value(json, text)).map(Value::Seq),
        Some(b'{') => {
            let mut fields = Vec::new();
            json.object(|json, name| value(json, text).map(|value| fields.push((name, value))))?;
            if fields.iter().any(|(name, _)| ITF_TAGS.contains(&&**name)) {
                let tagged = Scanner::over(&text[start..]).accepting_null().value();
                return tagged.or_else(|error| json.error_at(position, error.cause));
            }
            fields.sort_unstable_by(|one, other| one.0.cmp(&other.0));
            match fields.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                Some(pair) => json.error_at(position, format!("this object has `{}` twice", shortened(&pair[0].0, 40))),
                None => Ok(Value::Record(fields)),
            }
        }
        _ => {
            json.skip()?;
            Ok(match &*String::from_utf8_lossy(&text[start..json.offset() as usize]) {
                word @ ("true" | "false") => Value::Bool(word == "true"),
                word => Value::integer(word).unwrap_or_else(|| Value::Unserializable(word.to_owned())),
            })
        }
    }
}

/// None unless all of `text` is one value.
pub fn parse(text: &str) -> Option<Value> {
    let mut json = Scanner::over(text.as_bytes());
    value(&mut json, text.as_bytes()).ok().filter(|_| json.end().is_ok())
}

pub fn is_null(value: &Value) -> bool {
    matches!(value, Value::Unserializable(text) if text == "null")
}

pub fn fields(value: &Value) -> Option<&[(String, Value)]> {
    if let Value::Record(fields) = value { Some(fields) } else { None }
}

pub fn items(value: &Value) -> Option<&[Value]> {
    if let Value::Seq(items) | Value::Tuple(items) = value { Some(items) } else { None }
}

/// A field that is `null` counts as absent.
pub fn at<'a>(value: &'a Value, path: &[impl AsRef<str>]) -> Option<&'a Value> {
    let field =
        |value: &'a Value, name: &str| fields(value)?.iter().find(|(other, _)| other == name).map(|each| &each.1);
    path.iter().try_fold(value, |value, name| field(value, name.as_ref())).filter(|value| !is_null(value))
}

/// A string as it is, and anything else as TLA+ writes it. So the actors `1` and `"1"` are one.
pub fn label(value: &Value) -> String {
    match value {
        Value::Str(text) => text.clone(),
        Value::Bool(flag) => flag.to_string(),
        other => other.to_string(),
    }
}

pub fn brief(value: &Value) -> String {
    shortened(&value.to_string(), 60)
}
