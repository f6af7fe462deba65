//! The studio's backend: what the page asks for, done with the library.
//!
//! A [`Document`](documents::Document) is a file, an example or a dropped file. Each state that it has had is a
//! [`Version`](version::Version), and a version with the page's edits is a [`ValidDraft`], which the
//! lab can be asked about.

mod command;
mod documents;
mod draft;
mod fields;
mod prices;
mod questions;
mod results;
mod save;
mod version;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sandtable_core::limits::SCENARIO_BYTES;
use sandtable_lab::MemoryCache;
use sandtable_studio::protocol::{Draft, Problem, Reply, Request};
use sandtable_studio::{Backend, Replies};

use self::documents::Documents;
use self::draft::ValidDraft;
use self::results::Results;
use crate::cli::as_flag;
use crate::tasks::Reading;
use crate::{Error, Message};

pub(crate) struct Studio {
    documents: Mutex<Documents>,
    results: Mutex<Results>,
    /// The battles that were played. An edit of one kind leaves most pairs as they were.
    cache: Mutex<MemoryCache>,
    /// The draft that was last found valid, since a check is followed by questions about the same one.
    last_draft: Mutex<Option<(Draft, Arc<ValidDraft>)>>,
    threads: Option<usize>,
    running: AtomicUsize,
}

/// Why a request has no answer.
enum Refusal {
    Problems(Vec<Problem>),
    /// The file has changed since the page read it.
    Outdated,
}

type Handled<T> = Result<T, Refusal>;

impl Refusal {
    fn because(text: impl Into<String>) -> Self {
        Self::Problems(vec![Problem::error(text)])
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Problems(error.messages().iter().map(problem).collect())
    }
}

/// A message in full, with its file and line.
fn problem(message: &Message) -> Problem {
    Problem { severity: message.severity().to_string(), ..Problem::error(message.render(as_flag)) }
}

/// No lock here guards anything that a panic could leave half made.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Studio {
    /// It fails if `file` cannot be read. A file whose rules are wrong is opened, so that they can be mended.
    pub(crate) fn new(reading: &Reading, file: Option<&Path>, threads: Option<usize>) -> crate::Result<Self> {
        Ok(Self {
            documents: Mutex::new(Documents::new(reading.loader()?, file)?),
            results: Mutex::default(),
            cache: Mutex::default(),
            last_draft: Mutex::default(),
            threads,
            running: AtomicUsize::new(0),
        })
    }

    fn valid(&self, draft: &Draft) -> Handled<Arc<ValidDraft>> {
        let document = lock(&self.documents).at_revision(draft)?.clone();
        if let Some((_, valid)) = lock(&self.last_draft).as_ref().filter(|(last, _)| last == draft) {
            return Ok(Arc::clone(valid));
        }
        let valid = Arc::new(ValidDraft::new(document, &draft.edits).map_err(Refusal::Problems)?);
        *lock(&self.last_draft) = Some((draft.clone(), Arc::clone(&valid)));
        Ok(valid)
    }

    /// The last reply to a request. Only a question has others before it.
    fn reply(&self, request: Request, replies: &Replies) -> Handled<Reply> {
        Ok(match request {
            Request::Start => {
                let documents = lock(&self.documents);
                Reply::Start { document: documents.given(), choices: documents.choices(), upload_limit: SCENARIO_BYTES }
            }
            Request::Open { document } => Reply::Document(lock(&self.documents).open(&document)?.view()),
            Request::Upload { name, bytes } => Reply::Document(lock(&self.documents).upload(&name, bytes)?.view()),
            Request::Poll { document } => {
                let revision = lock(&self.documents).open(&document)?.revision;
                Reply::Polled { revision, running: self.running.load(Ordering::Relaxed) }
            }
            Request::Rebase { document } => Reply::Document(lock(&self.documents).open(&document)?.rebase().view()),
            Request::Check { draft } => Reply::Checked(self.valid(&draft)?.summary()),
            Request::Metrics { draft, armies } => {
                Reply::Metrics { metrics: questions::metrics(&self.valid(&draft)?.rules, &armies)? }
            }
            Request::Ask { draft, question } => {
                self.running.fetch_add(1, Ordering::Relaxed);
                let result = self.valid(&draft).and_then(|draft| self.ask(&draft, question, replies));
                self.running.fetch_sub(1, Ordering::Relaxed);
                Reply::Result(result?)
            }
            Request::Section { result, index } => Reply::Html { html: self.result(result)?.section(index)? },
            Request::Battles { result, study } => Reply::Html { html: self.result(result)?.battles(study)? },
            Request::Export { result } => Reply::Download(self.result(result)?.export()?),
            Request::Save { draft } => {
                let valid = self.valid(&draft)?;
                save::save(lock(&self.documents).at_revision(&draft)?, &valid)?
            }
        })
    }
}

impl Backend for Studio {
    fn handle(&self, request: Request, replies: &Replies) {
        replies.send(&match self.reply(request, replies) {
            Ok(reply) => reply,
            Err(Refusal::Problems(problems)) => Reply::Problems { problems },
            Err(Refusal::Outdated) => Reply::Outdated,
        });
    }
}
