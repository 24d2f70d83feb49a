//! Takes over the terminal, gives it back on every way out, and listens to it.

use std::io::{self, BufWriter, Stdout};
use std::sync::mpsc::{Receiver, channel};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// Clicks and the wheel. crossterm's own command asks for every movement too, and each would wake us.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// Holds a whole frame, so that it reaches the terminal in one write.
const FRAME_BYTES: usize = 64 << 10;

pub struct Screen(pub ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>);

pub enum Input {
    Event(Event),
    /// The process goes on after a stop.
    Resumed,
    /// The process must end, as this signal asks.
    Fatal(i32),
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            leave();
            report(panic);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let screen = Self(ratatui::Terminal::new(backend)?);
        enter().map(|()| screen)
    }

    /// Stops the whole job, as the terminal would have on `Ctrl-z`, and returns when it goes on.
    pub fn suspend(&mut self) -> io::Result<()> {
        leave();
        kill_current_process_group(Signal::TSTP)?;
        self.retake()
    }

    /// Assumes nothing of the terminal's modes or contents.
    pub fn retake(&mut self) -> io::Result<()> {
        terminal::disable_raw_mode()?;
        enter()?;
        let size = self.0.size()?;
        self.0.resize(size.into())
    }

    /// OSC 52, which works over SSH. The terminal never says whether it obeyed.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.0.backend_mut(), CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Or ratatui would try, and panic in reporting a terminal that has gone.
        let _ = self.0.show_cursor();
        leave();
    }
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste, Print(MOUSE_ON))
}

/// It cannot fail: a terminal that has gone needs no restoring.
fn leave() {
    let _ = execute!(
        io::stdout(),
        Print(MOUSE_OFF),
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// Keys, signals and the loss of the terminal, in one queue. Every thread blocks while nothing happens.
pub fn listen() -> io::Result<Receiver<Input>> {
    let (sender, receiver) = channel();
    let (keys, line) = (sender.clone(), sender.clone());
    let mut signals = Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let input = |signal| if signal == SIGCONT { Input::Resumed } else { Input::Fatal(signal) };
    thread::Builder::new()
        .spawn(move || signals.forever().try_for_each(|it| sender.send(input(it))))?;
    thread::Builder::new().spawn(move || {
        while event::read().is_ok_and(|event| keys.send(Input::Event(event)).is_ok()) {}
        keys.send(Input::Fatal(SIGHUP))
    })?;
    // crossterm spins on a terminal that has hung up, and not every process is sent a SIGHUP.
    thread::Builder::new().spawn(move || {
        while poll(&mut [PollFd::new(&io::stdin(), PollFlags::empty())], None).is_err() {}
        line.send(Input::Fatal(SIGHUP))
    })?;
    Ok(receiver)
}
