//! The files that a task writes: all are checked before the work, and one that fails after it costs no other result.

use std::path::Path;

use sandtable_core::Diagnostic;

use super::Status;
use super::caller::{Caller, Failure};
use crate::Error;
use crate::destinations::{check_name, check_writable, is_same_place, shared_place};
use crate::files::{Inputs, shown};

/// What an argument does with the file that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target<'a> {
    /// A result replaces the file. `-` is the caller's output.
    Result(&'a Path),
    /// The lab adds to the file, or rewrites its own input. It makes the checks that depend on that.
    OfLab(&'a Path),
}

impl Target<'_> {
    fn path(&self) -> &Path {
        let (Self::Result(path) | Self::OfLab(path)) = self;
        path
    }
}

pub(crate) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses a file that cannot be written, one that is an input, and two results in one place. Each target has the name
/// of its argument.
pub(crate) fn check_targets(
    targets: &[(&str, Option<Target>)],
    inputs: &Inputs,
    caller: &dyn Caller,
) -> Result<(), Failure> {
    let (mut inputs, streams) = (inputs.clone(), caller.streams());
    streams.input.iter().for_each(|path| inputs.add(path));
    let mut taken: Vec<(&str, &Path)> = Vec::new();
    for (name, target) in targets.iter().filter_map(|(name, target)| Some((*name, target.as_ref()?))) {
        let path = target.path();
        match target {
            _ if is_stdout(path) => {}
            Target::Result(_) => check_writable(path).and_then(|()| inputs.refuse(path))?,
            Target::OfLab(_) => check_name(path)?,
        }
        let place = streams.output.filter(|_| is_stdout(path)).unwrap_or(path);
        if let Some((earlier, _)) = taken.iter().find(|(_, other)| is_same_place(other, place)) {
            let place = if is_stdout(path) { "stdout".into() } else { shown(path) };
            return Err(shared_place([*earlier, name].map(caller.style()), &place).into());
        }
        taken.push((name, place));
    }
    Ok(())
}

/// [`check_targets`] for a task that writes one file at most.
pub(crate) fn check_target(path: Option<&Path>, inputs: &Inputs, caller: &dyn Caller) -> Result<(), Failure> {
    check_targets(&[("", path.map(Target::Result))], inputs, caller)
}

/// Writes a result: to the caller's output for `-`, and never over one of its inputs.
pub(crate) fn save(path: &Path, bytes: &[u8], inputs: &Inputs, caller: &mut dyn Caller) -> Result<(), Failure> {
    if !is_stdout(path) {
        return Ok(inputs.save(path, bytes)?);
    }
    caller.out().write_all(bytes)?;
    Ok(caller.out().flush()?)
}

/// Tells the caller if one of several results could not be written, so that the task can go on to the others. It
/// returns what becomes of the task's `status`.
pub(crate) fn carry_on(status: Status, written: Result<(), Failure>, caller: &mut dyn Caller) -> Status {
    let error = match written {
        Ok(()) => return status,
        Err(Failure::Interrupted) => return Status::Interrupted,
        // Whoever read the output has had enough.
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => return status,
        Err(Failure::Output(error)) => Error::request(Diagnostic::new(format!("cannot write the output: {error}"))),
        Err(Failure::Error(error)) => error,
    };
    error.messages().iter().for_each(|message| caller.warn(message));
    Status::BadInput
}
