//! `links fix`.

use super::draft::Draft;
use super::{apply, editable};
use crate::output::Format;
use crate::project::Target;
use anyhow::Result;
use diagnostics::Diagnostics;
use diagnostics::text::counted;
use link_resolver::Paired;
use link_resolver::repair::{self, Advice};
use serde_json::json;
use source_index::Sources;

#[derive(clap::Args)]
pub struct Fix {
    /// Apply the diff. Without this, it is only printed.
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    target: Target,
}

fn undecided_text(label: &str, link: &Paired<'_>, advice: &Advice<'_>) -> String {
    let choice = |each: &repair::Candidate<'_>| {
        format!(
            "  {}\n    {} --binding {} {}\n",
            each.describe(),
            repair::command("set", label),
            link.id,
            repair::flags(&each.selector)
        )
    };
    let cause =
        if advice.candidates.is_empty() { "nothing in the code is like it." } else { "you must choose. It may be:" };
    format!(
        "{}: {} is not repaired: {cause}\n{}",
        link.location,
        link.id,
        advice.candidates.iter().map(choice).collect::<String>()
    )
}

impl Fix {
    /// Exits with 0 only if no link is left broken.
    pub fn run(&self, format: Format) -> Result<u8> {
        let project = editable(&self.target)?;
        let sources = Sources::new(&project.sets);
        let binding = project.resolve(&project.model, &sources);
        let bad_input = binding.problems.iter().filter(|each| each.kind == link_table::ProblemKind::Input);
        Diagnostics::check(bad_input.map(|each| each.diagnostic.clone()).collect())?;

        let (certain, undecided): (Vec<_>, Vec<_>) =
            repair::advise(&binding, usize::MAX).into_iter().partition(|(_, advice)| advice.is_certain);
        let mut draft = Draft::new(&project);
        for (link, advice) in &certain {
            let own = draft
                .holders(&link.id)
                .into_iter()
                .find(|(_, each)| link.comment.is_some_and(|own| own.bytes == each.bytes));
            own.into_iter()
                .try_for_each(|(place, _)| draft.set_selector(place, &link.id, &advice.candidates[0].selector))?;
        }
        let (path, diff) = apply(&project, &draft.files()?, self.write)?;

        let entry = |(link, advice): &(&Paired<'_>, Advice<'_>)| json!({"id": link.id, "candidates": Vec::from_iter(advice.candidates.iter().map(|each| &each.selector))});
        let [fixed, left] = [&certain, &undecided].map(|list| Vec::from_iter(list.iter().map(entry)));
        let data = json!({"path": path, "diff": diff, "written": self.write && !diff.is_empty(), "fixed": fixed, "undecided": left});
        format.print(&data, || {
            let links = counted(certain.len() as u64, "link");
            let outcome = match certain.len() {
                0 if undecided.is_empty() => "No selector is broken.\n".to_owned(),
                0 => String::new(),
                _ if self.write => format!("Repaired {links}.\n"),
                _ => format!("This repairs {links}. To apply it, add --write.\n"),
            };
            let left = undecided.iter().map(|(link, advice)| undecided_text(&project.settings.label, link, advice));
            [diff.clone(), outcome].into_iter().chain(left).collect()
        })?;
        Ok(u8::from(!undecided.is_empty() || (!self.write && !certain.is_empty())))
    }
}
