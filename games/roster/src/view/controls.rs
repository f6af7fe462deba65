//! Before the battle, a person gives each kind of the first army its stance.

use sandtable_core::controls::{Choice, Controls, Input, Reply};

use super::briefing::meaning;
use crate::{Order, Scenario, Stance};

#[derive(Clone)]
pub(crate) struct Commander {
    orders: Vec<Order>,
    selected: usize,
}

impl Commander {
    pub(crate) fn new(orders: Vec<Order>) -> Self {
        Self { orders, selected: 0 }
    }

    pub(super) fn orders(&self) -> &[Order] {
        &self.orders
    }

    pub(super) fn controls(&self, scenario: &Scenario) -> Controls {
        let choice = |(index, order): (usize, &Order)| Choice {
            label: scenario.label(order.kind).into(),
            detail: order.stance.name().into(),
            selected: index == self.selected,
            available: true,
        };
        let chosen = self.orders.get(self.selected).map(|order| order.stance);
        Controls {
            keys: vec![("enter", "fight"), ("↑ ↓", "kind"), ("← →", "stance")],
            menu: self.orders.iter().enumerate().map(choice).collect(),
            lines: Vec::from_iter(chosen.map(|stance| format!("{}: {}", stance.name(), meaning(stance)))),
            ..Controls::default()
        }
    }

    pub(super) fn press(&mut self, input: Input) -> Reply {
        let (kinds, stances) = (self.orders.len(), Stance::ALL.len());
        match input {
            Input::Down | Input::Tab => self.selected = (self.selected + 1) % kinds,
            Input::Up | Input::BackTab => self.selected = (self.selected + kinds - 1) % kinds,
            Input::Right => self.turn_stance(1),
            Input::Left => self.turn_stance(stances - 1),
            Input::Choose(index) if index == self.selected => self.turn_stance(1),
            Input::Choose(index) if index < kinds => self.selected = index,
            _ => return Reply::Ignored,
        }
        Reply::Handled
    }

    fn turn_stance(&mut self, places: usize) {
        let stance = &mut self.orders[self.selected].stance;
        *stance = Stance::ALL[(*stance as usize + places) % Stance::ALL.len()];
    }
}
