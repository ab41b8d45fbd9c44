//! Our own ITF files, in the layout that TraceFiles.java gives them. They hold no time, so builds agree.

use crate::step::{ACTION_KEY, ARGUMENTS_KEY};
use crate::wire::{members, write_object};
use model_values::trace::State;
use model_values::value::Value;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const FORMAT_VERSION: &str = "1";

/// The keys of `#meta` that hold JSON, as text: what limits the model, and the caveats that a replay must raise.
pub const BOUNDS_KEY: &str = "bounds";
pub const CAVEATS_KEY: &str = "caveats";

/// Some readers allow only strings in `#meta`.
pub type Meta = BTreeMap<&'static str, String>;

pub fn meta(source: &str) -> Meta {
    [("format", "ITF"), ("rules_formal", FORMAT_VERSION), ("source", source)]
        .map(|(key, text)| (key, text.into()))
        .into()
}

/// The members that name a step, in the form that `quint run --mbt` gives them.
pub fn call(action: &str, arguments: &State) -> State {
    let some =
        |value: &Value| Value::Record(vec![("tag".into(), Value::Str("Some".into())), ("value".into(), value.clone())]);
    let picks = arguments.iter().map(|(name, value)| (name.clone(), some(value))).collect();
    vec![(ACTION_KEY.into(), Value::Str(action.to_owned())), (ARGUMENTS_KEY.into(), Value::Record(picks))]
}

/// `header` is an object with all but the `states`.
pub fn write(
    path: &Path,
    header: &serde_json::Value,
    states: impl Iterator<Item = io::Result<State>>,
) -> io::Result<()> {
    let (mut file, header) = (BufWriter::new(File::create(path)?), header.to_string());
    write!(file, "{},\n\"states\":[", &header[..header.len() - 1])?;
    for (index, state) in states.enumerate() {
        let mut object = Vec::new();
        write_object(&mut object, members(&state?));
        let (before, after) = (if index == 0 { "" } else { "," }, if object.len() > 2 { "," } else { "" });
        write!(file, "{before}\n{{\"#meta\":{{\"index\":{index}}}{after}")?;
        file.write_all(&object[1..])?;
    }
    file.write_all(b"\n]}\n")?;
    file.flush()
}

/// The names of a directory's `*.itf.json` files, sorted.
pub fn traces_in(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let names = fs::read_dir(directory)?.map(|entry| Ok(PathBuf::from(entry?.file_name())));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| name.to_string_lossy().ends_with(".itf.json"));
    names.sort();
    Ok(names)
}
