//! Play by rule of thumb: food first, then throwers. This is the simple bot, and it also plays the planner's futures.

use super::attempt;
use crate::{Battle, Kind, KindId, Order, Place, Side, Spot, Stage, Tool};

/// Each purchase scans the whole board, so without this limit a turn on a huge board would be slow.
const MOST_OF_A_KIND_A_TURN: usize = 64;

/// The best buy for each job, found by traits so that a designer's own ants are used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roles {
    earner: Option<KindId>,
    shooter: Option<KindId>,
    /// A shooter that can stand on water.
    swimmer: Option<KindId>,
    /// An ant that eats a bee whole, which is dropped on a bee that is about to get through.
    biter: Option<KindId>,
}

impl Roles {
    pub(super) fn choose(stage: &Stage) -> Self {
        let best = |output: &dyn Fn(&Kind) -> f64| {
            let ants = stage.kinds_of(Side::Ant).filter(|(_, kind)| !kind.royal && !kind.container);
            let values = ants.map(|(id, kind)| (id, output(kind) / f64::from(kind.cost).max(0.5)));
            values.filter(|&(_, value)| value > 0.0).min_by(|a, b| b.1.total_cmp(&a.1)).map(|(id, _)| id)
        };
        let shooting = |kind: &Kind| {
            let length = stage.board.length;
            let covered = kind.max_range.map_or(length, |max| length.min(max + 1)).saturating_sub(kind.min_range);
            // The range is squared to penalise blind spots, since the routine places every shooter in the same way.
            if kind.throws { kind.damage * f64::from(covered * covered) } else { 0.0 }
        };
        Self {
            earner: best(&|kind| kind.harvest.into()),
            shooter: best(&shooting),
            swimmer: best(&|kind| if kind.waterproof { shooting(kind) } else { 0.0 }),
            biter: best(&|kind| u8::from(kind.bites).into()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Routine {
    /// The food a turn, for each tunnel, that it builds up before it buys shooters.
    pub income: u64,
    /// It bites bees that are within this many steps of the first ant or the base. With `None` it never bites.
    pub guard_steps: Option<u32>,
    /// While its income for each tunnel is below this, it bites only bees that are about to enter the base.
    pub frugal_below_income: u64,
}

impl Routine {
    pub(super) const SIMPLE: Self = Self { income: 2, guard_steps: None, frugal_below_income: 0 };

    pub(super) fn deploy(self, roles: &Roles, battle: &mut Battle, record: &mut impl FnMut(Order)) {
        let (tunnels, income) = (battle.stage().board.tunnels, battle.income());
        if let (Some(biter), Some(guard_steps)) = (roles.biter, self.guard_steps) {
            for tunnel in 0..tunnels {
                if let Some(at) = battle.nearest_bees(Spot { tunnel, step: 0 }).filter(|&at| is_last_chance(battle, at))
                {
                    bite(battle, biter, at, record);
                }
            }
            for tunnel in (0..tunnels).filter(|_| income >= self.frugal_below_income * u64::from(tunnels)) {
                let mut from = Spot { tunnel, step: 0 };
                while let Some(at) = battle.nearest_bees(from).filter(|_| can_afford(battle, biter)) {
                    if is_pressing(battle, at, guard_steps) {
                        bite(battle, biter, at, record);
                    }
                    from.step = at.step + 1;
                }
            }
        }
        if let Some(earner) = roles.earner {
            let missing = (self.income * u64::from(tunnels)).saturating_sub(income);
            let wanted = missing.div_ceil(battle.stage().kind(earner).harvest.into());
            buy(battle, earner, wanted as usize, safest_place, record);
        }
        for shooter in [roles.shooter, roles.swimmer].into_iter().flatten() {
            buy(battle, shooter, usize::MAX, neediest_place, record);
        }
    }
}

/// Puts a new biter among the bees, in place of whatever ant is there.
fn bite(battle: &mut Battle, biter: KindId, at: Spot, record: &mut impl FnMut(Order)) {
    if !can_afford(battle, biter) || !can_stand(battle, biter, at.step) {
        return;
    }
    let place = battle.place(at);
    if let Some(ant) = place.inner {
        let is_ready = battle.stage().kind(ant.kind).bites && ant.chewing == 0;
        if is_ready || place.container.is_some() || !attempt(battle, Order { tool: Tool::Remover, at }, record) {
            return;
        }
    }
    attempt(battle, Order { tool: Tool::Ant(biter), at }, record);
}

fn firepower(battle: &Battle, places: &[Place]) -> f64 {
    let ants = places.iter().filter_map(|place| place.inner.as_ref());
    ants.filter(|ant| battle.stage().kind(ant.kind).throws).map(|ant| ant.damage).sum()
}

fn health(battle: &Battle, at: Spot) -> f64 {
    battle.queue(at).map(|bee| bee.health).sum()
}

/// Whether the bees of a place will enter the base this turn or the next, going by the ants in their way.
fn is_last_chance(battle: &Battle, at: Spot) -> bool {
    let stage = battle.stage();
    let (mut sting, mut speed, mut slips_by) = (0.0, 1, false);
    for kind in battle.queue(at).map(|bee| stage.kind(bee.kind)) {
        (sting, speed, slips_by) = (sting + kind.damage, speed.max(kind.actions), slips_by || kind.unblockable);
    }
    if at.step >= 2 * speed {
        return false;
    }
    let behind = &battle.tunnel(at.tunnel)[..=at.step as usize];
    let blockers = behind.iter().flat_map(Place::ants).filter(|ant| !slips_by && stage.kind(ant.kind).blocks);
    let actions = f64::from(at.step + 1) + blockers.map(|ant| ant.health / sting).sum::<f64>();
    actions <= f64::from(2 * speed) && firepower(battle, behind) < health(battle, at)
}

/// Whether the bees of a place are this close to an ant, and will outlive the throws on their way to it.
fn is_pressing(battle: &Battle, at: Spot, guard_steps: u32) -> bool {
    let behind = &battle.tunnel(at.tunnel)[..=at.step as usize];
    let gap = behind.iter().rev().take_while(|place| place.outer().is_none()).count() as u32;
    gap <= guard_steps && firepower(battle, behind) * f64::from(gap + 1) < health(battle, at)
}

fn buy(
    battle: &mut Battle,
    kind: KindId,
    wanted: usize,
    place: impl Fn(&Battle, KindId) -> Option<Spot>,
    record: &mut impl FnMut(Order),
) {
    for _ in 0..wanted.min(MOST_OF_A_KIND_A_TURN) {
        let at = can_afford(battle, kind).then(|| place(battle, kind)).flatten();
        if !at.is_some_and(|at| attempt(battle, Order { tool: Tool::Ant(kind), at }, record)) {
            return;
        }
    }
}

pub(super) fn can_afford(battle: &Battle, kind: KindId) -> bool {
    u64::from(battle.stage().kind(kind).cost) <= battle.food()
}

pub(super) fn can_stand(battle: &Battle, kind: KindId, step: u32) -> bool {
    battle.stage().kind(kind).waterproof || !battle.stage().board.is_water(step)
}

/// The free place nearest the base where this kind can live. An earner avoids places with bees, where it would be
/// killed.
pub(super) fn rearmost(battle: &Battle, kind: KindId, tunnel: u32) -> Option<Spot> {
    let avoids_bees = battle.stage().kind(kind).harvest > 0;
    let mut places = (0..).zip(battle.tunnel(tunnel)).filter(|(_, place)| !(avoids_bees && place.has_bees()));
    let (step, _) = places.find(|(step, place)| place.inner.is_none() && can_stand(battle, kind, *step))?;
    Some(Spot { tunnel, step })
}

/// The rearmost free place in any tunnel. Ties go to the one with the nearest bee, which the ant will hold up.
fn safest_place(battle: &Battle, kind: KindId) -> Option<Spot> {
    let places = (0..battle.stage().board.tunnels).filter_map(|tunnel| rearmost(battle, kind, tunnel));
    places.min_by_key(|&at| (at.step, battle.nearest_bees(at).map_or(u32::MAX, |bees| bees.step)))
}

/// The rearmost place of the tunnel whose bees most outweigh its throwers.
fn neediest_place(battle: &Battle, kind: KindId) -> Option<Spot> {
    let stage = battle.stage();
    let need = |at: Spot| {
        let (mut threat, mut from) = (0.1, at);
        while let Some(bees) = battle.nearest_bees(from) {
            threat += health(battle, bees) / f64::from(bees.step + 2);
            from.step = bees.step + 1;
        }
        threat / (0.5 + firepower(battle, battle.tunnel(at.tunnel)))
    };
    let places = (0..stage.board.tunnels).filter_map(|tunnel| rearmost(battle, kind, tunnel));
    places.map(|at| (at, need(at))).min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at)
}
