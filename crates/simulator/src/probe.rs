//! A first look at a simulator: how fast it is, and whether a seed always gives the same battle.

use std::time::Duration;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::Stop;
use sandtable_core::names::clipped;
use serde_json::{Map, Value};

use crate::answer::{Answer, recorded};
use crate::connection::locked;
use crate::memory::{Series, Stretch};
use crate::pace::Pace;
use crate::seeds::Seeds;
use crate::session::refusal;
use crate::{Connection, Failure};

/// The sizes of its requests. It always makes the first two, and the others while it has time.
const SIZES: [u64; 5] = [1, 4, 11, 48, 192];
/// A battle that takes this long is played alone, however little that can show.
const VERY_SLOW: Duration = Duration::from_secs(10);

#[derive(Debug, Default)]
pub struct Probe {
    /// How many battles were played twice.
    pub battles: u64,
    /// The time of one battle, with its share of the request's own.
    pub battle_time: Duration,
    /// The first seed that gave two different results.
    pub difference: Option<Diagnostic>,
    /// Why nothing was played.
    pub refusal: Option<Diagnostic>,
}

/// One request of the first pass.
struct Played {
    seeds: Vec<u32>,
    values: Vec<Option<f64>>,
    took: Duration,
}

impl Probe {
    pub(crate) fn run(
        connection: &Connection,
        setting: &Map<String, Value>,
        seed: u64,
        budget: Duration,
        stop: &Stop,
    ) -> Result<Self, Failure> {
        let (run, metrics) = (Seeds::of_run(seed), connection.description.metrics.len());
        let (mut probe, mut requests) = (Self::default(), Vec::<Played>::new());
        for size in SIZES {
            let is_affordable = match &requests[..] {
                [] => true,
                [only] => only.took < VERY_SLOW.min(connection.transport.timeout().map_or(VERY_SLOW, |it| it / 8)),
                _ => {
                    probe.battle_time * size as u32
                        <= budget.min(connection.transport.timeout().map_or(budget, |it| it / 2))
                }
            };
            if !is_affordable || stop.is_raised() {
                break;
            }
            let seeds = Vec::from_iter((probe.battles..probe.battles + size).map(|battle| run.of_battle(battle)));
            let (results, took) = match connection.play(setting, &seeds, false)? {
                (Answer::Played(results), took) => (results, took),
                (Answer::Refused(reason), _) => {
                    return Ok(Self { refusal: Some(refusal(&connection.setting_name(setting), &reason)), ..probe });
                }
            };
            let stretch =
                Stretch { start: probe.battles, end: probe.battles + size, values: results.values[..].into() };
            locked(&connection.record).memory.keep(Series { setting: connection.key(setting), seed }, stretch);
            (probe.battles, probe.battle_time) = (probe.battles + size, took / size as u32);
            let first = requests.first().map_or(&results.values, |first| &first.values);
            locked(&connection.record).observe(&results, &first[..metrics], probe.battles);
            requests.push(Played { seeds, values: results.values, took });
        }
        let timings = Vec::from_iter(requests.iter().map(|played| (played.seeds.len() as u64, played.took)));
        locked(&connection.record).pace = Some(Pace::new(&timings, connection.transport.timeout()));

        for played in requests.iter().rev().take_while(|_| !stop.is_raised()) {
            probe.difference = repeat(connection, setting, played)?;
            if probe.difference.is_some() {
                break;
            }
        }
        Ok(probe)
    }
}

/// Plays the same seeds in the reverse order, which also shows up a generator that is seeded only once.
fn repeat(
    connection: &Connection,
    setting: &Map<String, Value>,
    played: &Played,
) -> Result<Option<Diagnostic>, Failure> {
    let (seeds, metrics) = (Vec::from_iter(played.seeds.iter().rev().copied()), &connection.description.metrics);
    let advice = "draw all chance from the seed, and keep nothing from one battle for the next. Until then no run can \
                  be repeated, and comparisons need more battles";
    let differs = |how: String| {
        Diagnostic::new(format!("the simulator gives different results for one seed: {how}")).advise(advice)
    };
    let again = match connection.play(setting, &seeds, true)?.0 {
        Answer::Played(results) => results.values,
        Answer::Refused(reason) => return Ok(Some(differs(format!("it played, and then refused with: {reason}")))),
    };
    let battles = played.values.chunks(metrics.len()).rev().zip(again.chunks(metrics.len())).zip(seeds);
    for ((first, second), seed) in battles {
        for ((name, kind), pair) in metrics.iter().zip(first.iter().zip(second)) {
            let [first, second] = <[_; 2]>::from(pair);
            if first.map(|value| recorded(value, *kind)) != second.map(|value| recorded(value, *kind)) {
                let [first, second] = [first, second].map(|value| value.map_or("null".into(), |it| it.to_string()));
                let name = clipped(name);
                return Ok(Some(differs(format!("with {seed}, `{name}` was {first} and then {second}"))));
            }
        }
    }
    Ok(None)
}
