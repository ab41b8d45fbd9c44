//! `links set`.

use super::draft::{Draft, checked};
use super::json::encode;
use super::{editable, finish, text};
use crate::output::Format;
use crate::project::{Project, Target};
use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use diagnostics::Diagnostics;
use link_resolver::model::{LinkComment, ModelFile, ModelLanguage};
use link_resolver::repair;
use link_table::Endpoint;
use link_table::annotation::{Annotation, Bind, Capture, Selector};
use serde_json::json;
use source_index::Sources;

#[derive(clap::Args)]
pub struct Set {
    /// The link's ID, such as pool::take.
    #[arg(long, value_name = "ID")]
    binding: String,
    /// For a new link: the declaration or PlusCal label to put it on.
    #[arg(long, value_name = "NAME")]
    endpoint: Option<String>,
    /// Starts a new selector. Without it, the flags below change the present one.
    #[arg(long)]
    symbol: Option<String>,
    /// The end of the path of the symbol's file.
    #[arg(long)]
    file: Option<String>,
    /// The kind of node to select in the symbol.
    #[arg(long)]
    syntax: Option<String>,
    /// The code to select in the symbol.
    #[arg(long, allow_hyphen_values = true)]
    tokens: Option<String>,
    /// Which of several matches, from 1.
    #[arg(long = "match", value_name = "N")]
    position: Option<usize>,
    /// How many matches there must be.
    #[arg(long, value_name = "N")]
    expected_matches: Option<usize>,
    /// Why the two ends correspond.
    #[arg(long)]
    reason: Option<String>,
    /// A capture, as a JSON object without `binding`. May be repeated. These replace the link's captures.
    #[arg(long, value_name = "JSON")]
    capture: Vec<String>,
    /// Print the change, and write nothing.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    target: Target,
}

impl Set {
    pub fn run(&self, format: Format) -> Result<u8> {
        let project = editable(&self.target)?;
        Diagnostics::check(project.source_errors())?;
        let takes_captures = project.model.language.takes_captures();
        ensure!(takes_captures || self.capture.is_empty(), "--capture is only for TLA+. Nothing was written.");
        let (id, mut draft) = (&self.binding, Draft::new(&project));
        let holder = match draft.holders(id)[..] {
            [] => None,
            [only] => Some(only),
            _ => bail!("several comments have the ID {id}. Remove all but one first."),
        };
        let selector = self.selector(holder.and_then(|(_, comment)| selector_in(comment, id)))?;
        let sources = Sources::new(&project.sets);
        if let Some(selector) = &selector
            && let Err(failure) = sources.select(selector)
        {
            let cause = repair::cause(&sources, selector, &failure).1;
            format.print(&json!({"written": false, "error": cause}), || format!("{cause}\nNothing was written.\n"))?;
            return Ok(1);
        }
        let endpoint =
            self.endpoint.as_ref().map(|name| project.model.endpoint(name)).transpose().map_err(Error::msg)?;
        let edited = match holder {
            None => self.add(&project, endpoint, selector, &draft.unknown(id))?,
            Some((_, comment)) if endpoint.is_some_and(|endpoint| *endpoint != comment.endpoint) => {
                bail!("{id} is on {}. To move it, remove it first.", comment.endpoint.name)
            }
            Some((place, _)) => {
                self.change(&mut draft, place, selector)?;
                draft.files()?
            }
        };
        finish(&project, &edited, !self.dry_run, format, "")
    }

    /// None if no flag is about the selector.
    fn selector(&self, old: Option<Selector>) -> Result<Option<Selector>> {
        let over = |base: Selector| Selector {
            symbol: self.symbol.clone().unwrap_or(base.symbol),
            file: self.file.clone().or(base.file),
            syntax: self.syntax.clone().or(base.syntax),
            tokens: self.tokens.clone().or(base.tokens),
            position: self.position.or(base.position),
            expected_matches: self.expected_matches.or(base.expected_matches),
        };
        if over(Selector::default()) == Selector::default() {
            return Ok(None);
        }
        let selector = over(old.filter(|_| self.symbol.is_none()).unwrap_or_default());
        source_index::select::check_selector(&selector).map_err(|cause| anyhow!("{cause}. Nothing was written."))?;
        Ok(Some(selector))
    }

    fn captures(&self) -> Result<Vec<Capture>> {
        let read = |text: &String| -> serde_json::Result<Capture> {
            let mut fields: serde_json::Map<_, _> = serde_json::from_str(text)?;
            fields.insert("binding".to_owned(), json!(self.binding));
            serde_json::from_value(fields.into())
        };
        self.capture
            .iter()
            .map(|text| read(text).with_context(|| format!("cannot understand --capture {text}")))
            .collect()
    }

    fn change(&self, draft: &mut Draft<'_>, place: usize, selector: Option<Selector>) -> Result<()> {
        let id = &self.binding;
        selector.iter().try_for_each(|selector| draft.set_selector(place, id, selector))?;
        self.reason.iter().try_for_each(|reason| draft.set(place, id, "reason", &encode(reason)?))?;
        if !self.capture.is_empty() {
            draft.json(place).remove_entries("capture", "binding", id)?;
        }
        self.captures()?.iter().try_for_each(|capture| draft.json(place).push("capture", &encode(capture)?))
    }

    fn add(
        &self,
        project: &Project,
        endpoint: Option<&Endpoint>,
        source: Option<Selector>,
        unknown: &str,
    ) -> Result<Vec<ModelFile>> {
        let (Some(Endpoint { name, location, .. }), true) = (endpoint, source.is_some()) else {
            bail!("{unknown} To add it, give --endpoint and --symbol.")
        };
        let model = &project.model;
        let is_alone = model.endpoints.iter().filter(|each| each.location == *location).count() == 1;
        ensure!(is_alone, "{name} is declared together with another name, at {location}. Declare it alone.");
        let bind = vec![Bind { id: self.binding.clone(), reason: self.reason.clone(), source }];
        let json = encode(&Annotation { bind, capture: self.captures()?, ..Annotation::default() })?;
        let (opener, closer) = if model.language == ModelLanguage::Tla { ("(*", "*)") } else { ("/*", "*/") };
        let (comment, mut files) = (format!("{opener} @link {} {closer}", checked(&json)?), model.files.clone());
        for file in files.iter_mut().filter(|file| file.path == location.path) {
            text::insert_before(&mut file.text, location, &comment);
        }
        Ok(files)
    }
}

fn selector_in(comment: &LinkComment, id: &str) -> Option<Selector> {
    let Annotation { bind, exclude, .. } = &comment.annotation;
    let mut entries =
        bind.iter().map(|each| (&each.id, &each.source)).chain(exclude.iter().map(|each| (&each.id, &each.source)));
    entries.find(|(own, _)| *own == id)?.1.clone()
}
