//! Random behaviours. Two numbers decide each, and only the first that fails is reported, whatever the workers.

use crate::crew::Crew;
use crate::machine::{Step, Steps};
use crate::model::{Draws, Limits, Model};
use crate::report::{Figures, Report, Setback};
use crate::values::Value;
use crate::values::word::{GOLDEN, mix};
use crate::witnesses::Witnesses;
use crate::worker::{Trouble, Worker};
use anyhow::Result;
use std::collections::BTreeMap;
use std::time::Instant;

/// The shards after the first vary these, as they do on TLC.
const WEIGHTS: [usize; 3] = [1, 4, 16];
const DEPTH_DIVISORS: [u64; 4] = [1, 1, 2, 4];
/// Of each behaviour whose turn is a power of two, TLC audits this many states.
const SAMPLES: usize = 4;

/// SplitMix64. It is written out so that a seed draws the same behaviour in every release.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(GOLDEN);
        ((u128::from(mix(self.0)) * bound as u128) >> 64) as usize
    }
}

#[derive(Default)]
struct Behaviour {
    shard: u64,
    number: u64,
    /// The first leads to its initial state.
    taken: Steps,
    generated: u64,
    /// Goals, each with the place of a state that meets it.
    met: Vec<(usize, usize)>,
    trouble: Option<Trouble>,
}

struct Simulation<'s> {
    limits: &'s Limits,
    draws: &'s Draws,
    initial: Vec<Value>,
    /// By action. Those of one name weigh the same.
    names: Vec<usize>,
}

impl Simulation<'_> {
    fn seed_of(&self, shard: u64) -> i64 {
        self.draws.seed + ((shard as i64) << 32)
    }

    fn draw(&self, worker: &mut Worker<'_>, behaviour: &mut Behaviour, witnesses: &Witnesses) -> Result<(), Trouble> {
        let (program, variables) = (worker.machine.program, worker.machine.program.variables);
        let mut random = Random(mix(mix(self.seed_of(behaviour.shard) as u64).wrapping_add(behaviour.number)));
        let (mut depth, mut weights) = (self.draws.depth, Vec::new());
        if behaviour.shard != 0 {
            depth = (depth / DEPTH_DIVISORS[random.below(DEPTH_DIVISORS.len())]).max(1);
            weights.extend(self.names.iter().map(|_| WEIGHTS[random.below(WEIGHTS.len())]));
        }
        let weight = |action: &u32| weights.get(self.names[*action as usize]).copied().unwrap_or(1);
        let (mut steps, mut are_inside) = (Steps::default(), Vec::new());
        let start = random.below(self.initial.len() / variables) * variables;
        behaviour.taken.states.extend(&self.initial[start..start + variables]);
        behaviour.taken.steps.push(Step::default());
        for place in 0..=depth as usize {
            let state = &behaviour.taken.states[place * variables..];
            worker.set_next(state);
            behaviour.met.extend(witnesses.met_by(worker).map(|goal| (goal, place)));
            if place == depth as usize {
                break;
            }
            worker.stand_at(state, 0);
            steps.truncate(0, variables);
            while steps.steps.is_empty() && !worker.actions.is_empty() {
                let mut point = random.below(worker.actions.iter().map(weight).sum());
                let holds_point = |action: &u32| point.checked_sub(weight(action)).map(|rest| point = rest).is_none();
                let chosen = worker.actions.iter().position(holds_point).unwrap_or(0);
                let action = worker.actions.swap_remove(chosen);
                worker.take(action, &mut steps)?;
            }
            if steps.steps.is_empty() {
                return if self.limits.checks_deadlock { Err(Trouble::Violation) } else { Ok(()) };
            }
            behaviour.generated += steps.steps.len() as u64;
            are_inside.clear();
            for next in steps.states.chunks(variables) {
                are_inside.push(worker.admits(next, &program.tests)?);
                worker.require(program.tests.of_state)?;
            }
            let chosen = random.below(steps.steps.len());
            if !are_inside[chosen] {
                break;
            }
            behaviour.taken.steps.push(steps.steps[chosen]);
            behaviour.taken.states.extend(&steps.states[chosen * variables..][..variables]);
        }
        Ok(())
    }
}

/// The places of the behaviours to draw. They are numbered in rounds, with one of each shard in a round.
struct Places<'d> {
    draws: &'d Draws,
    own: u64,
    borrowed: u64,
}

impl Places<'_> {
    fn own(&mut self) -> Option<(u64, u64)> {
        let Draws { shard, shards, only, traces, .. } = *self.draws;
        self.own += 1;
        if let Some(number) = only {
            return (self.own == 1).then_some((shard.unwrap_or(0), number));
        }
        let place = shard.map_or(self.own - 1, |shard| (self.own - 1) * shards + shard);
        (place < traces).then_some((place % shards, place / shards))
    }

    /// A witness counts whichever shard would meet it, and the first shard answers for all.
    fn borrowed(&mut self) -> Option<(u64, u64)> {
        let Draws { shard, shards, only, traces, .. } = *self.draws;
        self.borrowed += 1 + u64::from((self.borrowed + 1).is_multiple_of(shards));
        let borrows = shard == Some(0) && shards > 1 && only.is_none() && self.borrowed < traces;
        borrows.then_some((self.borrowed % shards, self.borrowed / shards))
    }
}

fn initial_states(worker: &mut Worker<'_>) -> Result<Vec<Value>, Trouble> {
    let (program, mut all, mut inside) = (worker.machine.program, Steps::default(), Vec::new());
    worker.initial_states(&mut all)?;
    for state in all.states.chunks(program.variables) {
        if worker.admits(state, &program.initial_tests)? {
            worker.require(program.initial_tests.of_state)?;
            inside.extend(state);
        }
    }
    Ok(inside)
}

pub fn run(
    model: &Model,
    (limits, draws): (&Limits, &Draws),
    crew: &mut Crew<'_>,
    report: &mut Report<'_>,
) -> Result<(Figures, Option<Setback>)> {
    let (started, variables) = (Instant::now(), model.variables);
    let mut figures = Figures { traces: Some(0), ..Figures::default() };
    let initial = match initial_states(&mut crew.worker()) {
        Ok(initial) => initial,
        Err(trouble) => return Ok((figures, Some(Setback { trouble, states: Vec::new() }))),
    };
    report.initial_states(initial.chunks(variables).map(|state| crew.worker().digest(state)).collect())?;
    let numbers = BTreeMap::from_iter(model.actions.iter().enumerate().map(|(index, it)| (&it.name, index)));
    let names = model.actions.iter().map(|action| numbers[&action.name]).collect();
    let (simulation, mut witnesses) = (Simulation { limits, draws, initial, names }, Witnesses::new(model));
    let (mut places, mut turn) = (Places { draws, own: 0, borrowed: 0 }, 0u64);
    let has_time =
        |spare| limits.millis.is_none_or(|millis| started.elapsed().as_millis() < u128::from(millis + spare));
    while !simulation.initial.is_empty() {
        let (begun, size) = (Instant::now(), crew.batch.min(1 + (1 << 16) / draws.depth as usize).max(crew.size()));
        let goes_on = turn == 0 || has_time(if draws.shard.is_none() { draws.spare_millis } else { 0 });
        let mut batch = Vec::from_iter((0..size).map_while(|_| places.own().filter(|_| goes_on)));
        let is_borrowed = batch.is_empty();
        if is_borrowed && witnesses.are_missing() && has_time(draws.spare_millis) {
            batch.extend((0..size).map_while(|_| places.borrowed()));
        }
        if batch.is_empty() {
            break;
        }
        let behaviour = |(shard, number)| Behaviour { shard, number, ..Behaviour::default() };
        let mut batch = Vec::from_iter(batch.into_iter().map(behaviour));
        crew.each(&mut batch, |worker, it| it.trouble = simulation.draw(worker, it, &witnesses).err());
        for Behaviour { shard, number, taken, generated, met, trouble } in &batch {
            if is_borrowed && !witnesses.are_missing() {
                break;
            }
            let (states, mut worker) = (Vec::from_iter(taken.states.chunks(variables)), crew.worker());
            figures.generated += generated;
            if let Some(trouble) = *trouble {
                figures.failed_behaviour = Some(format!("{}:{number}c", simulation.seed_of(*shard)));
                return Ok((figures, Some(Setback { trouble, states: states.into_iter().map(Vec::from).collect() })));
            }
            turn += 1;
            figures.traces = Some(turn);
            met.iter().try_for_each(|(goal, place)| witnesses.goal(*goal, states[*place], &worker, report))?;
            for (place, (step, pair)) in taken.steps[1..].iter().zip(states.windows(2)).enumerate() {
                if witnesses.count(step)
                    || (turn.is_power_of_two() && place.is_multiple_of(states.len().div_ceil(SAMPLES)))
                {
                    report.sample(&mut worker, pair[0])?;
                }
                if witnesses.is_news(step) {
                    witnesses.step(step, [pair[0], pair[1]], &worker, report)?;
                }
            }
        }
        crew.adapt(batch.len(), begun.elapsed())?;
        report.progress(&figures)?;
    }
    Ok((figures, None))
}
