//! `completions` and `man`, both made from the flags themselves.

use std::io;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Context, Result, Status};

pub(super) fn completions(shell: Shell, context: &mut Context) -> Result<Status> {
    // The generator panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::command(context.games), "sandtable", &mut script);
    context.stdout.write_all(&script)?;
    context.stdout.flush()?;
    Ok(Status::Done)
}

/// One page, with a section for each command.
pub(super) fn man(context: &mut Context) -> Result<Status> {
    let mut command = super::command(context.games).disable_help_subcommand(true);
    command.build();
    let (page, out) = (Man::new(command.clone()), &mut *context.stdout);
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    command.get_subcommands().try_for_each(|command| section(command, out))?;
    page.render_extra_section(out)?;
    out.flush()?;
    Ok(Status::Done)
}

fn section(command: &Command, out: &mut dyn io::Write) -> io::Result<()> {
    let page = Man::new(command.clone());
    let mut text = Vec::new();
    page.render_synopsis_section(&mut text)?;
    page.render_description_section(&mut text)?;
    page.render_options_section(&mut text)?;
    writeln!(out, ".SH \"{}\"", command.get_bin_name().unwrap_or(command.get_name()).to_uppercase())?;
    for line in String::from_utf8_lossy(&text).lines() {
        writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    command.get_subcommands().try_for_each(|command| section(command, out))
}
