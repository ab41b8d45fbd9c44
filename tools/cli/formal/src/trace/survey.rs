//! What the start of a log holds: its format, the names of its events, and their fields.

use super::outline::Outline;
use anyhow::Result;
use diagnostics::Diagnostic;
use model_values::value::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use trace_log::time::{self, Clock};
use trace_log::unread::Unread;
use trace_log::{Form, Item, Place, Reader, Source, Syntax, json};

const MAX_EVENTS: usize = 20_000;
/// The strictest first. No format leaves it to the file's name.
const FORMATS: [&str; 8] =
    ["docker", "docker+logfmt", "kubernetes", "kubernetes+logfmt", "otel", "jepsen", "", "logfmt"];
/// For JSON after a prefix, or between other lines.
const JSON_LINES: &str = r#"\{\s*""#;
/// The likeliest first.
const NAME_FIELDS: [&str; 10] =
    ["action", "event", "op", "operation", "type", "kind", "name", "method", "msg", "message"];

pub struct Survey {
    pub form: Form,
    pub syntax: Syntax,
    pub events: Vec<Value>,
    /// The field that names events.
    pub name_path: Option<String>,
    /// By name, which is empty for lines that have none.
    pub kinds: BTreeMap<String, Unread>,
}

fn sample(source: &Source, form: &Form) -> Result<Vec<Value>, Diagnostic> {
    let mut events = Vec::new();
    let read = trace_log::read_items(std::slice::from_ref(source), form, false, |item| {
        events.extend(if let Item::Event(event, _) = item { Some(event) } else { None });
        if events.len() < MAX_EVENTS { Ok(()) } else { Err(String::new()) }
    });
    match read {
        Err(error) if events.len() < MAX_EVENTS => Err(error),
        _ if events.is_empty() => Err(source.error(Place::START, "the log has no events")),
        _ => Ok(events),
    }
}

impl Survey {
    pub fn read(log: &Path, format: Option<String>, line_pattern: Option<String>, model: &Outline) -> Result<Self> {
        let source = Source { path: log.to_owned(), shown: log.display().to_string() };
        let form = |format: &str, pattern: &str| Form {
            format: format.into(),
            line_pattern: pattern.into(),
            ..Form::default()
        };
        let (formats, pattern) =
            (format.as_deref().map_or(FORMATS.into(), |given| vec![given]), line_pattern.unwrap_or_default());
        let mut forms: Vec<_> = formats.iter().map(|format| form(format, &pattern)).collect();
        if format.is_none() && pattern.is_empty() {
            forms.insert(forms.len() - 1, form("", JSON_LINES));
            forms.extend(["csv", "tsv", "semicolon_csv"].map(|format| form(format, "")));
        }
        let found = forms.into_iter().find_map(|form| Some((sample(&source, &form).ok()?, form)));
        let plain = form(format.as_deref().unwrap_or_default(), &pattern);
        let advice = "No other format fits either. For plain text, give `--log-format text`, and `--line-pattern` with named groups.";
        let (events, form) = found.map_or_else(
            || {
                sample(&source, &plain)
                    .map(|events| (events, plain))
                    .map_err(|error| Diagnostic { message: format!("{}\n{advice}", error.message), ..error })
            },
            Ok,
        )?;

        let mut survey = Self {
            syntax: Reader::open(&source, &form)?.syntax,
            form,
            events,
            name_path: None,
            kinds: BTreeMap::new(),
        };
        survey.name_path = survey.find_name_path(model);
        for event in &survey.events {
            let name = survey.name_path.as_ref().and_then(|path| json::at(event, path)).map(json::label);
            survey.kinds.entry(name.unwrap_or_default()).or_default().add(event, &[], 0, Place::START);
        }
        Ok(survey)
    }

    fn all_fields(&self) -> Unread {
        let mut all = Unread::default();
        self.events.iter().for_each(|event| all.add(event, &[], 0, Place::START));
        all
    }

    fn find_name_path(&self, model: &Outline) -> Option<String> {
        let score = |path: &str| {
            let names: BTreeSet<_> =
                self.events.iter().filter_map(|event| json::text(json::at(event, path)?)).collect();
            let actions: BTreeSet<_> = names.iter().take(200).filter_map(|name| model.action_for(name)).collect();
            let rank = NAME_FIELDS.iter().rev().position(|name| path.rsplit('.').next() == Some(name));
            let is_sentence = names.iter().any(|name| name.split_whitespace().count() > 3);
            (!names.is_empty() && (rank.is_some() || !actions.is_empty())).then_some((
                !is_sentence,
                actions.len(),
                rank,
            ))
        };
        self.all_fields().0.into_keys().filter_map(|path| Some((score(&path)?, path))).max().map(|(_, path)| path)
    }

    /// The field of times, if the lines are not in their order.
    pub fn disordered_times(&self) -> Option<String> {
        let is_time = |path: &str, first: &Value| {
            ["timestamp", "time", "ts"].contains(&path) || time::is_time(&json::label(first))
        };
        let (path, _) = self.all_fields().0.into_iter().find(|(path, field)| is_time(path, &field.samples[0]))?;
        let mut clock = Clock::default();
        let times = self.events.iter().map(|event| clock.read(json::at(event, &path)?).ok());
        (!times.collect::<Option<Vec<_>>>()?.is_sorted()).then_some(path)
    }
}
