//! Chooses the endpoints and links to show. The values of one filter are alternatives, and all filters must hold.

use crate::excerpt::Excerpt;
use crate::output::word;
use anyhow::{Result, ensure};
use clap::ValueEnum;
use diagnostics::text::did_you_mean;
use link_resolver::{Binding, Paired};
use link_table::Endpoint;
use serde::Serialize;
use source_index::select::{SymbolPath, path_ends_with};

#[derive(clap::Args)]
#[command(next_help_heading = "Filters (each may be repeated)")]
pub struct Filters {
    /// A link, by its ID or the second half of that.
    #[arg(long, value_name = "ID", conflicts_with = "endpoint")]
    binding: Vec<String>,
    /// An operator, a variable or a label.
    #[arg(long, value_name = "NAME")]
    endpoint: Vec<String>,
    /// The member that holds the code.
    #[arg(long)]
    symbol: Vec<String>,
    /// The code's kind of node.
    #[arg(long)]
    syntax: Vec<String>,
    /// The end of the code's path.
    #[arg(long, value_name = "PATH")]
    source_file: Vec<String>,
    #[arg(long, value_parser = ["state", "step", "declaration"])]
    kind: Vec<String>,
    #[arg(long)]
    status: Vec<Status>,
    #[arg(long, value_parser = ["invoke", "commit", "complete", "fault", "cleanup", "none"])]
    capture_point: Vec<String>,
    /// Text in either end, in any case.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Vec<String>,
    /// Also show endpoints that have no link.
    #[arg(long)]
    include_unlinked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Linked,
    Unlinked,
    DeclaredHidden,
    Unresolved,
}

impl Status {
    pub fn of(link: &Paired<'_>) -> Self {
        if link.selection.is_some() { Self::Linked } else { Self::Unresolved }
    }
}

pub struct Chosen<'b, 'a> {
    pub endpoint: &'a Endpoint,
    pub status: Status,
    pub links: Vec<&'b Paired<'a>>,
}

fn any_or_none<T>(values: &[T], holds: impl Fn(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(holds)
}

fn has_id(link: &Paired<'_>, id: &str) -> bool {
    link.id == id || link.id.split_once("::").is_some_and(|(_, name)| name == id)
}

pub fn model_excerpt(binding: &Binding<'_>, endpoint: &Endpoint) -> Excerpt {
    let Endpoint { location, last_line, .. } = endpoint;
    Excerpt::new(&location.path, binding.model.text_at(location), (location.line, *last_line))
}

impl Filters {
    pub fn apply<'b, 'a>(&self, binding: &'b Binding<'a>) -> Result<Vec<Chosen<'b, 'a>>> {
        let (links, endpoints) = (&binding.links, &binding.model.endpoints);
        // With bad input, its diagnostics say more than this would.
        for id in self.binding.iter().filter(|_| !binding.has_bad_input()) {
            let hint = did_you_mean(id, links.iter().map(|link| link.id.as_str()));
            ensure!(links.iter().any(|link| has_id(link, id)), "no link has the ID {id}.{hint}");
        }
        let asked: Result<Vec<_>, _> = self.endpoint.iter().map(|name| binding.model.endpoint(name)).collect();
        let asked = asked.map_err(anyhow::Error::msg)?;
        let named = endpoints.iter().filter(|each| any_or_none(&asked, |endpoint| endpoint == each));
        Ok(named.filter_map(|endpoint| self.choose(binding, endpoint)).collect())
    }

    fn choose<'b, 'a>(&self, binding: &'b Binding<'a>, endpoint: &'a Endpoint) -> Option<Chosen<'b, 'a>> {
        let all: Vec<_> = binding.links.iter().filter(|link| link.endpoint() == Some(endpoint)).collect();
        let model_text = || model_excerpt(binding, endpoint).lines.join("\n");
        if !all.is_empty() {
            let links: Vec<_> = all.into_iter().filter(|link| self.admits(link, model_text)).collect();
            let status =
                if links.iter().all(|link| link.selection.is_some()) { Status::Linked } else { Status::Unresolved };
            return (!links.is_empty()).then_some(Chosen { endpoint, status, links });
        }
        let is_hidden = binding.settings.hidden_actions.contains_key(&endpoint.name);
        let status = if is_hidden { Status::DeclaredHidden } else { Status::Unlinked };
        let of_links = [&self.binding, &self.symbol, &self.syntax, &self.source_file, &self.kind, &self.capture_point];
        let is_wanted =
            is_hidden || self.include_unlinked || !self.endpoint.is_empty() || self.status.contains(&status);
        let is_admitted = of_links.iter().all(|values| values.is_empty())
            && any_or_none(&self.status, |wanted| *wanted == status)
            && any_or_none(&self.search, |text| model_text().to_lowercase().contains(&text.to_lowercase()));
        (is_wanted && is_admitted).then_some(Chosen { endpoint, status, links: Vec::new() })
    }

    fn admits(&self, link: &Paired<'_>, model_text: impl Fn() -> String) -> bool {
        let (selection, selector) = (link.selection, link.selector.clone().unwrap_or_default());
        let is_symbol = |name: &String| {
            *name == selector.symbol
                || selection.is_some_and(|each| each.symbol.id() == *name || SymbolPath::parse(name).fits(each.symbol))
        };
        let points: Vec<_> = link.captures.iter().filter_map(|capture| capture.point.map(word)).collect();
        let searched = || {
            let code =
                selection.map_or(selector.tokens.clone().unwrap_or_default(), |each| each.syntax.text().to_owned());
            [link.id.clone(), link.reason.clone().unwrap_or_default(), selector.symbol.clone(), code, model_text()]
                .join("\n")
                .to_lowercase()
        };
        any_or_none(&self.binding, |id| has_id(link, id))
            && any_or_none(&self.symbol, is_symbol)
            && any_or_none(&self.syntax, |kind| {
                selection.map(|each| each.syntax.kind()).or(selector.syntax.as_deref()) == Some(kind)
            })
            && any_or_none(&self.source_file, |end| {
                selection.is_some_and(|each| path_ends_with(&each.symbol.file.path, end))
            })
            && any_or_none(&self.kind, |kind| selection.is_some_and(|each| word(each.kind) == *kind))
            && any_or_none(&self.status, |status| *status == Status::of(link))
            && any_or_none(&self.capture_point, |point| {
                points.contains(point) || (point == "none" && points.is_empty())
            })
            && any_or_none(&self.search, |text| searched().contains(&text.to_lowercase()))
    }
}
