//! A kind of insect: a bundle of traits. The engine asks for these and never for a name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A kind's index in [`Stage::kinds`](crate::Stage::kinds).
pub type KindId = u8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    #[default]
    Ant,
    Bee,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Kind {
    #[serde(skip)]
    pub name: String,
    /// Whether the player deploys it or the hive sends it.
    pub side: Side,
    /// The character that stands for it; by default the first of its name.
    pub symbol: String,
    /// The food that it takes to deploy.
    #[schemars(range(max = 65_535))]
    pub cost: u32,
    /// An ant's health, 1 if unset. A bee's replaces its plan's, but not one that a wave states.
    #[schemars(range(min = 0.001, max = 65_535))]
    pub health: Option<f64>,
    /// What its throw, sweep, beam, dying burn or sting takes from the target.
    #[schemars(range(min = 0, max = 65_535))]
    pub damage: f64,
    /// The food that it adds each turn.
    #[schemars(range(max = 65_535))]
    pub harvest: u32,
    /// It throws at one bee of the nearest place in range.
    pub throws: bool,
    /// The least distance of a throw.
    #[schemars(range(max = 1024))]
    pub min_range: u32,
    /// The greatest distance of a throw; any if unset.
    #[schemars(range(max = 1024))]
    pub max_range: Option<u32>,
    /// What a throw adds to the bee's slow count.
    #[schemars(range(max = 65_535))]
    pub slows: u32,
    /// The fear count that a throw gives, once in a bee's life.
    #[schemars(range(max = 65_535))]
    pub scares: u32,
    /// It hits every bee in its place each turn.
    pub sweeps: bool,
    /// It hits a bee in its place for all of that bee's health.
    pub bites: bool,
    /// The turns that it rests after a bite.
    #[schemars(range(max = 65_535))]
    pub chew_turns: u32,
    /// When hurt, it hurts every bee in its place as much, and by its damage more if it dies.
    pub burns: bool,
    /// It hits every other insect from its place to the hive, ants too.
    pub beam: bool,
    /// The damage that a beam loses with each step of distance.
    #[schemars(range(min = 0, max = 65_535))]
    pub beam_fade: f64,
    /// The damage that a beam loses for good with each hit.
    #[schemars(range(min = 0, max = 65_535))]
    pub beam_wear: f64,
    /// It multiplies the damage of each ant behind it by this, once; 1 does nothing.
    #[schemars(range(min = 1, max = 100))]
    pub boost: f64,
    /// Bees stop to sting it.
    pub blocks: bool,
    /// It shares a place with one other ant, and takes the stings.
    pub container: bool,
    /// It lives on water.
    pub waterproof: bool,
    /// The colony has only one royal ant, cannot remove her, and loses if she dies.
    pub royal: bool,
    /// The actions that a bee takes each turn.
    #[schemars(range(min = 1, max = 16))]
    pub actions: u32,
    /// The bee passes every ant.
    pub unblockable: bool,
    /// A hit of d on the bee becomes d * cap / (cap + d).
    #[schemars(range(min = 0.001, max = 65_535))]
    pub hit_cap: Option<f64>,
}

impl Default for Kind {
    fn default() -> Self {
        Self {
            name: String::new(),
            side: Side::Ant,
            symbol: String::new(),
            cost: 0,
            health: None,
            damage: 0.0,
            harvest: 0,
            throws: false,
            min_range: 0,
            max_range: None,
            slows: 0,
            scares: 0,
            sweeps: false,
            bites: false,
            chew_turns: 0,
            burns: false,
            beam: false,
            beam_fade: 0.0,
            beam_wear: 0.0,
            boost: 1.0,
            blocks: true,
            container: false,
            waterproof: false,
            royal: false,
            actions: 1,
            unblockable: false,
            hit_cap: None,
        }
    }
}

impl Kind {
    pub fn is_ant(&self) -> bool {
        self.side == Side::Ant
    }

    /// What an ant of this kind starts with.
    pub fn ant_health(&self) -> f64 {
        self.health.unwrap_or(1.0)
    }

    /// Why a field does nothing for this kind, if so.
    pub(crate) fn ignores(&self, field: &str) -> Option<&'static str> {
        match field {
            "like" | "side" | "symbol" | "health" | "damage" => None,
            "actions" | "unblockable" | "hit_cap" => self.is_ant().then_some("it is for bees"),
            _ if !self.is_ant() => Some("it is for ants"),
            "min_range" | "max_range" | "slows" | "scares" => (!self.throws).then_some("it needs `throws = true`"),
            "chew_turns" => (!self.bites).then_some("it needs `bites = true`"),
            "beam_fade" | "beam_wear" => (!self.beam).then_some("it needs `beam = true`"),
            _ => None,
        }
    }

    /// The fields that matter to this kind, so that the lab does not offer a wall's range or a bee's cost.
    pub(crate) fn document(&self) -> Value {
        let mut document = json!(self);
        if let Value::Object(fields) = &mut document {
            fields.retain(|field, _| self.ignores(field).is_none());
        }
        document
    }

    /// What sets an ant apart most, in a word or two.
    pub(crate) fn role(&self) -> String {
        match (self.min_range, self.max_range) {
            _ if self.boost > 1.0 => format!("x{} damage", self.boost),
            _ if self.harvest > 0 => "makes food".into(),
            _ if self.beam => "beam".into(),
            _ if self.container && self.sweeps => "shields, hits".into(),
            _ if self.container => "shields".into(),
            _ if self.bites => "eats a bee".into(),
            _ if self.burns => "burns".into(),
            _ if self.sweeps => "hits passers".into(),
            _ if !self.throws => "blocks".into(),
            _ if self.slows > 0 => "slows".into(),
            _ if self.scares > 0 => "scares".into(),
            _ if self.waterproof => "throws, swims".into(),
            (0, None) => "throws".into(),
            (0, Some(_)) => "throws near".into(),
            (_, _) => "throws far".into(),
        }
    }

    /// What it does, in a few words.
    pub fn effect(&self) -> String {
        let damage = self.damage;
        let mut parts = Vec::new();
        let mut say = |applies: bool, text: String| parts.extend(applies.then_some(text));
        if self.is_ant() {
            let range = match (self.min_range, self.max_range) {
                (0, None) => String::new(),
                (min, None) => format!(" at {min}+ steps"),
                (min, Some(max)) => format!(" at {min}-{max} steps"),
            };
            say(self.boost > 1.0, format!("x{} damage behind", self.boost));
            say(self.waterproof, "swims".into());
            say(self.container, "shields an ant".into());
            say(self.harvest > 0, format!("+{} food a turn", self.harvest));
            say(self.throws && damage > 0.0, format!("throws {damage}{range}"));
            say(self.throws && self.slows > 0, format!("slows a bee for {}", self.slows));
            say(self.throws && self.scares > 0, format!("scares a bee back {}", self.scares));
            say(self.sweeps, format!("hits all here for {damage}"));
            say(self.bites, format!("eats a bee, chews for {}", self.chew_turns));
            say(self.burns, format!("returns stings, +{damage} on death"));
            say(self.beam, format!("beam of {damage}, hits ants too"));
            say(!self.blocks, "lets bees by".into());
            say(self.royal, "must live".into());
        } else {
            say(!self.unblockable, format!("stings for {damage}"));
            say(self.unblockable, "passes every ant".into());
            say(self.actions > 1, format!("{} actions a turn", self.actions));
            parts.extend(self.hit_cap.map(|cap| format!("softens every hit to under {cap}")));
        }
        if parts.is_empty() { "only blocks".into() } else { parts.join(", ") }
    }
}
