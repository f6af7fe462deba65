//! A simulator that has described itself.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sandtable_core::document::{Field, FieldType};
use sandtable_core::hash::StateHasher;
use sandtable_core::report::some_of;
use sandtable_core::{Diagnostic, Document, names};
use serde_json::{Map, Value, json};

use crate::answer::{self, Answer};
use crate::parameters::{self, TABLE};
use crate::session::Record;
use crate::waiting::unless_stopped;
use crate::{Description, Failure, GAME, Request, Transport, kind_name};

pub struct Connection {
    pub(crate) transport: Arc<dyn Transport>,
    pub description: Description,
    /// The fields of a document's body.
    pub(crate) field_type: FieldType,
    /// It is held for the length of a session, so that questions take turns.
    pub(crate) turn: Mutex<()>,
    /// What the latest session has seen.
    pub(crate) record: Mutex<Record>,
}

/// A panic in a user's own simulator is passed on by whoever waits for it, and leaves nothing here half changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    /// Asks the simulator to describe itself. There is no connection if `is_stopped` before it has.
    pub fn new(transport: Arc<dyn Transport>, is_stopped: &dyn Fn() -> bool) -> Result<Option<Arc<Self>>, Failure> {
        let asked = Arc::clone(&transport);
        let described = transport.open(1).and_then(|()| {
            unless_stopped(is_stopped, move |_| describe(&*asked).map_err(|it| it.of_request(Request::Describe)))
        });
        let Ok(Some(description)) = described else {
            transport.close();
            return described.map(|_| None).map_err(|failure| failure.of_simulator(transport.name()));
        };
        let (name, field_type) = (TABLE.to_owned(), description.field_type());
        let table = Field { name, about: String::new(), field_type, required: false, read_only: false };
        let (field_type, turn, record) = (FieldType::Record(vec![table]), Mutex::default(), Mutex::default());
        Ok(Some(Arc::new(Self { transport, description, field_type, turn, record })))
    }

    /// The command or the function.
    pub fn name(&self) -> &str {
        self.transport.name()
    }

    /// See [`Transport::fixed_threads`].
    pub fn fixed_threads(&self) -> Option<(usize, &'static str)> {
        self.transport.fixed_threads()
    }

    /// The document of a parsed file, which may hold `[parameters]` and `[[expect]]` tables.
    pub fn document(self: &Arc<Self>, file: Value) -> Result<Document, Diagnostic> {
        let mut file = Document::new(&GAME, file)?.file();
        if let Some(table) = file.get_mut(TABLE) {
            *table = parameters::read(table, &self.description)?.into();
        }
        Ok(Document::new(&GAME, file)?.played_by(self.clone()))
    }

    /// The simulator's own values, with nothing changed.
    pub fn unchanged(self: &Arc<Self>) -> Document {
        Document::builtin(&GAME).played_by(self.clone())
    }

    /// Every parameter's value under a document with this body.
    pub(crate) fn setting(&self, body: &Value) -> Map<String, Value> {
        let value = |(name, usual): (&String, &Value)| (name.clone(), body[TABLE].get(name).unwrap_or(usual).clone());
        self.description.parameters.iter().map(value).collect()
    }

    /// A hash of all that decides a setting's battles. With a version the command is left out, so that a program that
    /// was moved, or given a flag for its logs, can resume.
    pub(crate) fn key(&self, setting: &Map<String, Value>) -> u64 {
        let Description { version, metrics, .. } = &self.description;
        let metrics = Vec::from_iter(metrics.iter().map(|(name, kind)| (name, kind_name(*kind))));
        let all = json!([version, version.is_none().then(|| self.name()), metrics, setting]);
        StateHasher::default().text(&all.to_string()).finish()
    }

    /// A setting for a message, by where it differs from the simulator's own.
    pub(crate) fn setting_name(&self, setting: &Map<String, Value>) -> String {
        let changed = setting.iter().filter(|(name, value)| self.description.parameters[*name] != **value);
        let changed =
            Vec::from_iter(changed.map(|(name, value)| format!("{name}={}", names::clipped(&value.to_string()))));
        if changed.is_empty() { "its own values".to_owned() } else { some_of(&changed) }
    }

    /// One request, and how long it took.
    pub(crate) fn play(
        &self,
        parameters: &Map<String, Value>,
        seeds: &[u32],
        is_repeat: bool,
    ) -> Result<(Answer, Duration), Failure> {
        let (request, start) = (Request::Play { parameters, seeds, is_repeat }, Instant::now());
        let answer = self.transport.ask(request).and_then(answer::parse);
        let answer = answer.and_then(|answer| answer::read(&answer, seeds, &self.description));
        let answer = answer.map_err(|failure| failure.of_request(request).of_simulator(self.name()))?;
        Ok((answer, start.elapsed()))
    }
}

fn describe(transport: &dyn Transport) -> Result<Description, Failure> {
    let answer = answer::parse(transport.ask(Request::Describe)?)?;
    let description = match answer::refusal(&answer) {
        Some(_) => Err(Diagnostic::new("the simulator refused to describe itself")),
        None => Description::read(&answer),
    };
    description.map_err(|diagnostic| Failure::from(diagnostic).after_printing(&answer.to_string(), 0))
}
