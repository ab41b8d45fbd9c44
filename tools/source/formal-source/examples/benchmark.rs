//! The helper of e2e/benchmarks/bindings.py.
//!
//! `parse FILE...` only parses, which is the baseline. `sample INDEX COUNT` prints selectors from all over an index.

use anyhow::{Context, Result, bail};
use link_table::Language;
use link_table::annotation::Selector;
use source_index::{SourceSet, Sources};

fn spread<T>(all: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let step = (all.len() / count).max(1);
    all.into_iter().step_by(step)
}

/// A tenth are fields, and the rest statements.
fn sample(set: SourceSet, count: usize) -> Vec<Selector> {
    let sets = [set];
    let sources = Sources::new(&sets);
    let resolves = |selector: &Selector| sources.select(selector).is_ok();
    let fields = spread(sources.symbols().filter(|each| each.kind().is_state()).collect(), count / 5);
    let fields = fields.filter_map(|each| sources.selector_for(each, &Selector::default())).filter(resolves);
    let statements = sources.nodes().filter(|each| each.node().is_statement && each.bytes().len() < 200).collect();
    let statements = spread(statements, count * 5 / 4).filter_map(|each| sources.selector_for_node(each, false));
    fields.take(count / 10).chain(statements.filter(resolves)).take(count).collect()
}

fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [verb, paths @ ..] if verb == "parse" => {
            for path in paths {
                let text = system::files::read_source(path.as_ref(), path)?;
                source_syntax::parse(Language::of_path(path).context("unknown language")?, path, &text)?;
            }
        }
        [verb, index, count] if verb == "sample" => {
            println!("{}", serde_json::to_string(&sample(SourceSet::read(index.as_ref())?, count.parse()?))?);
        }
        _ => bail!("usage: parse FILE... | sample INDEX COUNT"),
    }
    Ok(())
}
