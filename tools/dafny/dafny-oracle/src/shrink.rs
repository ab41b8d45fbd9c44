//! Makes a failing input as simple as it can be while it still fails.

use crate::signature::{Range, Shape, Signature};
use crate::term::Term;
use std::collections::HashSet;

const MAX_TRIES: usize = 20_000;

/// The last input for which `still_fails` is true is the simplest. It gives `None` when it can be asked no more.
pub fn shrink(signature: &Signature, mut input: Vec<Term>, mut still_fails: impl FnMut(&[Term]) -> Option<bool>) {
    let mut tried = HashSet::from([input.clone()]);
    'simpler: loop {
        for candidate in candidates(signature, &input) {
            if !tried.insert(candidate.clone()) {
                continue;
            }
            match (tried.len() <= MAX_TRIES).then(|| still_fails(&candidate)).flatten() {
                Some(false) => {}
                Some(true) => {
                    input = candidate;
                    continue 'simpler;
                }
                None => break,
            }
        }
        return;
    }
}

/// Those with fewer parts come first, then those with smaller numbers.
fn candidates(signature: &Signature, input: &[Term]) -> Vec<Vec<Term>> {
    let mut found = Vec::new();
    for step in [fewer_parts, smaller_numbers] {
        for (place, field) in signature.inputs.iter().enumerate() {
            let simpler = anywhere(signature, field.shape, field.range, &input[place], step);
            found.extend(simpler.into_iter().map(|term| replaced(input, place, term)));
        }
    }
    // Two places that must stay equal, such as a key and its entry, only shrink together.
    let mut numbers = Vec::new();
    for (field, term) in signature.inputs.iter().zip(input) {
        each_integer(signature, field.shape, &mut term.clone(), &mut |each| numbers.extend(each.small()));
    }
    numbers.sort_unstable();
    for group in numbers.chunk_by(PartialEq::eq).filter(|group| group.len() > 1) {
        for smaller in toward(0, group[0]) {
            let mut candidate = input.to_vec();
            for (field, term) in signature.inputs.iter().zip(&mut candidate) {
                each_integer(signature, field.shape, term, &mut |each| {
                    if each.small() == Some(group[0]) {
                        *each = Term::leaf(smaller);
                    }
                });
            }
            found.push(candidate);
        }
    }
    found
}

fn each_integer(signature: &Signature, shape: usize, term: &mut Term, visit: &mut dyn FnMut(&mut Term)) {
    if matches!(signature.types[shape], Shape::Int(_)) {
        return visit(term);
    }
    for (shape, item) in signature.item_shapes(shape, term).into_iter().zip(&mut term.items) {
        each_integer(signature, shape, item, visit);
    }
}

fn replaced(items: &[Term], place: usize, item: Term) -> Vec<Term> {
    [&items[..place], &[item], &items[place + 1..]].concat()
}

type Step = fn(&Signature, usize, Range, &Term) -> Vec<Term>;

fn anywhere(signature: &Signature, shape: usize, range: Range, term: &Term, step: Step) -> Vec<Term> {
    let mut found = step(signature, shape, range, term);
    for (place, shape) in signature.item_shapes(shape, term).into_iter().enumerate() {
        let simpler = anywhere(signature, shape, range, &term.items[place], step).into_iter();
        found.extend(simpler.map(|item| Term::new(&term.number, replaced(&term.items, place, item))));
    }
    found
}

fn fewer_parts(signature: &Signature, shape: usize, range: Range, term: &Term) -> Vec<Term> {
    let mut found: Vec<_> = signature.simplest(shape, range).into_iter().collect();
    let items = &term.items;
    if matches!(signature.types[shape], Shape::Seq { .. }) {
        for length in std::iter::successors(Some(items.len() / 2), |length| Some(length / 2)).take_while(|n| *n > 0) {
            let without = |start: usize| [&items[..start], &items[items.len().min(start + length)..]].concat();
            found.extend((0..items.len()).step_by(length).map(|start| Term::new(0, without(start))));
        }
    } else {
        let parts = signature.item_shapes(shape, term).into_iter().zip(items);
        found.extend(parts.filter(|(inner, _)| *inner == shape).map(|(_, item)| item.clone()));
    }
    found
}

fn smaller_numbers(signature: &Signature, shape: usize, range: Range, term: &Term) -> Vec<Term> {
    let Shape::Int(own) = signature.types[shape] else { return Vec::new() };
    let range = own.within(range);
    match term.small().filter(|number| Range::default().contains(*number)) {
        Some(number) => {
            let mirrored = Some(-number).filter(|mirrored| *mirrored > 0 && range.contains(*mirrored));
            mirrored.into_iter().chain(toward(range.nearest(0), number)).map(Term::leaf).collect()
        }
        None => vec![Term::leaf(&term.number[..term.number.len() - 1])],
    }
}

/// From `goal`, ever closer to `number`.
fn toward(goal: i128, number: i128) -> impl Iterator<Item = i128> {
    let gaps = std::iter::successors(Some(number.saturating_sub(goal)), |gap| Some(gap / 2));
    gaps.take_while(|gap| *gap != 0).map(move |gap| number - gap)
}
