//! Brood War's unit types as the bot's kinds.

use bwapi_wrapper::TypeFrom;
use rsbwapi::{DamageType as Damage, UnitSizeType, UnitType, WeaponType};
use sandtable_rts::geometry::{HALF_TURN, ONE};
use sandtable_rts::spec::{DamageType, KindSpec, Size, Trait, Weapon};
use sandtable_rts::{Catalog, KindId};

pub(crate) struct Kinds {
    /// The simulator's kinds, then every other type of the game, and then each building that can fly as a flyer.
    pub(crate) catalog: Catalog,
    /// By [`KindId`].
    types: Vec<UnitType>,
}

/// The numbers of BWAPI's unit types have no gaps.
fn all_types() -> impl Iterator<Item = UnitType> + Clone {
    (0..UnitType::None as i32).map(UnitType::new)
}

impl Kinds {
    pub(crate) fn new() -> Self {
        let mut kinds: Vec<(UnitType, (String, KindSpec))> = Vec::new();
        for (_, kind) in Catalog::builtin().iter() {
            let named = all_types().find(|of| Some(of.name()) == kind.spec.bwapi.as_deref());
            kinds.push((named.expect("each built-in kind names a BWAPI type"), (kind.name.clone(), kind.spec.clone())));
        }
        for of in all_types().filter(|of| !of.is_mineral_field()) {
            if kinds.iter().all(|(known, _)| *known != of) {
                kinds.push((of, (of.name().to_owned(), spec(of))));
            }
        }
        for of in all_types().filter(UnitType::is_flying_building) {
            kinds.push((of, (format!("lifted_{}", of.name()), KindSpec { traits: vec![Trait::Flyer], ..spec(of) })));
        }
        let (types, specs) = kinds.into_iter().unzip();
        Self { catalog: Catalog::new(specs).expect("BWAPI's types are valid kinds"), types }
    }

    pub(crate) fn kind_of(&self, of: UnitType) -> Option<KindId> {
        // The three types of mineral field differ only in looks.
        let of = if of.is_mineral_field() { UnitType::Resource_Mineral_Field } else { of };
        self.types.iter().position(|&known| known == of).map(|index| KindId(index as u16))
    }

    /// The kind of a building that has lifted off.
    pub(crate) fn lifted_kind_of(&self, of: UnitType) -> Option<KindId> {
        self.types.iter().rposition(|&known| known == of).map(|index| KindId(index as u16))
    }

    pub(crate) fn type_of(&self, kind: KindId) -> UnitType {
        self.types[usize::from(kind.0)]
    }
}

/// What the bot needs to know of a type that it only ever fights.
fn spec(of: UnitType) -> KindSpec {
    let role = [(of.is_building(), Trait::Building), (of.is_flyer(), Trait::Flyer), (of.is_worker(), Trait::Worker)];
    let traits = [
        (of.is_building() && of.is_resource_depot(), Trait::ResourceDepot),
        (of.is_refinery(), Trait::Refinery),
        (of.is_detector(), Trait::Detector),
        (of.is_organic(), Trait::Organic),
    ];
    let role = role.into_iter().find(|&(holds, _)| holds);
    let amount = |value: i32| value.max(0) as u32;
    KindSpec {
        bwapi: Some(of.name().to_owned()),
        hp: amount(of.max_hit_points()).max(1),
        shields: amount(of.max_shields()),
        armor: amount(of.armor()),
        size: match of.size() {
            UnitSizeType::Small => Size::Small,
            UnitSizeType::Medium => Size::Medium,
            _ => Size::Large,
        },
        extent: [of.dimension_left(), of.dimension_up(), of.dimension_right(), of.dimension_down()].map(amount),
        tiles: [of.tile_width(), of.tile_height()].map(|tiles| amount(tiles).max(1)),
        speed: of.top_speed(),
        // BWAPI has 0 or 1 for what does not gather speed.
        acceleration: (of.acceleration() > 1).then(|| f64::from(of.acceleration()) / f64::from(ONE)),
        turn_rate: (of.turn_radius() > 0).then(|| of.turn_radius().min(HALF_TURN) as u32),
        sight: amount(of.sight_range()),
        minerals: amount(of.mineral_price()),
        gas: amount(of.gas_price()),
        traits: role.into_iter().chain(traits).filter(|&(holds, _)| holds).map(|(_, what)| what).collect(),
        ground_weapon: weapon(of.ground_weapon(), of.max_ground_hits()),
        air_weapon: weapon(of.air_weapon(), of.max_air_hits()),
        ..KindSpec::default()
    }
}

fn weapon(of: WeaponType, hits: i32) -> Option<Weapon> {
    (of != WeaponType::None && of != WeaponType::Unknown).then(|| Weapon {
        damage: of.damage_amount(),
        hits: (of.damage_factor() * hits).max(1),
        damage_type: match of.damage_type() {
            Damage::Explosive => DamageType::Explosive,
            Damage::Concussive => DamageType::Concussive,
            _ => DamageType::Normal,
        },
        cooldown: of.damage_cooldown().max(1) as u32,
        min_range: of.min_range(),
        range: of.max_range(),
        ..Weapon::default()
    })
}

#[cfg(test)]
mod tests {
    use sandtable_rts::geometry::in_256ths;

    use super::*;

    #[test]
    fn the_simulators_figures_are_those_of_bwapi() {
        let kinds = Kinds::new();
        let figures = |spec: &KindSpec| {
            let plain = |it: Weapon| (it.damage, it.hits, it.damage_type, it.cooldown, it.min_range, it.range);
            let weapons = [spec.ground_weapon, spec.air_weapon].map(|weapon| weapon.map(plain));
            (spec.shields, spec.armor, spec.extent, spec.sight, spec.minerals, spec.gas, weapons)
        };
        for (id, kind) in Catalog::builtin().iter().filter(|(_, kind)| !kind.is_resource()) {
            let theirs = spec(kinds.type_of(id));
            assert_eq!((kind.spec.hp, kind.spec.size), (theirs.hp, theirs.size), "{}", kind.name);
            assert_eq!(figures(&kind.spec), figures(&theirs), "{}", kind.name);
            if kind.speed > 0 || kind.is_armed() {
                let motion = |spec: &KindSpec| (spec.turn_rate, spec.acceleration.map(in_256ths));
                assert_eq!(motion(&kind.spec), motion(&theirs), "{}", kind.name);
            }
        }
    }

    #[test]
    fn every_type_has_a_kind() {
        let kinds = Kinds::new();
        assert!(all_types().all(|of| kinds.kind_of(of).is_some()));
        let goliath = &kinds.catalog[kinds.kind_of(UnitType::Terran_Goliath).unwrap()];
        assert_eq!(goliath.weapons.map(|weapon| weapon.map(|it| (it.damage, it.hits))), [Some((12, 1)), Some((10, 2))]);
        assert_eq!(kinds.kind_of(UnitType::Resource_Mineral_Field_Type_3), kinds.catalog.named("mineral_field"));
    }
}
