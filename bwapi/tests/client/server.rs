//! BWAPI's transport, with the real client at its other end: shared memory, and a socket that passes the turn.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use bwapi_wrapper::BWAPI_GameData;
use memmap2::MmapMut;

const PATIENCE: Duration = Duration::from_secs(30);
const CLIENTS_TURN: [u8; 1] = [2];
const SERVERS_TURN: [u8; 1] = [1];

pub(crate) struct Server {
    memory: MmapMut,
    socket: UnixStream,
    client: Client,
}

/// The client's process. A failed test leaves none behind.
struct Client(Child);

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A file that we made, removed when the client no longer needs its name.
struct Rendezvous(String);

impl Drop for Rendezvous {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

pub(crate) struct Exit {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    /// Less its first line, which says that it waits.
    pub(crate) stderr: String,
}

fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match poll() {
            Some(found) => return found,
            None => assert!(Instant::now() < deadline, "the client did not {what}"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Server {
    /// Starts the client, and lets it join this server and no other.
    pub(crate) fn start(bot: &str) -> Self {
        // Linux's process ids are below 2^22, so no real server has this one.
        static STARTED: AtomicU32 = AtomicU32::new(0);
        let id = (1 << 30) + (std::process::id() << 6) + STARTED.fetch_add(1, Ordering::Relaxed);
        let (memory_path, socket_path) =
            (format!("/dev/shm/bwapi_shared_memory_{id}"), format!("/tmp/bwapi_socket_{id}"));
        let file = File::create_new(&memory_path).unwrap();
        let _memory = Rendezvous(memory_path);
        file.set_len(size_of::<BWAPI_GameData>() as u64).unwrap();
        #[expect(unsafe_code, reason = "the file is ours, and the client writes to it only in its turn")]
        let memory = unsafe { MmapMut::map_mut(&file) }.unwrap();
        let listener = UnixListener::bind(&socket_path).unwrap();
        let _socket = Rendezvous(socket_path);
        listener.set_nonblocking(true).unwrap();

        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable-bwapi"));
        command.arg(bot).env("RSBWAPI_SERVER_PID", id.to_string()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let client = Client(command.spawn().unwrap());
        let (socket, _) = wait_for("connect", || listener.accept().ok());
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut server = Self { memory, socket, client };
        assert!(server.pass_turn(), "the client did not answer the greeting");
        server
    }

    #[expect(
        unsafe_code,
        reason = "the mapping has this size and a page's alignment, and all zeroes are a valid value"
    )]
    pub(crate) fn data(&mut self) -> &mut BWAPI_GameData {
        unsafe { &mut *self.memory.as_mut_ptr().cast() }
    }

    /// Lets the client act on what is in memory. False if it has gone, or does not answer.
    pub(crate) fn pass_turn(&mut self) -> bool {
        let mut answer = [0];
        self.socket.write_all(&CLIENTS_TURN).and_then(|()| self.socket.read_exact(&mut answer)).is_ok()
            && answer == SERVERS_TURN
    }

    pub(crate) fn close(self) -> Exit {
        let Self { socket, mut client, .. } = self;
        drop(socket);
        let status = wait_for("exit", || client.0.try_wait().unwrap());
        let stdout = std::io::read_to_string(client.0.stdout.take().unwrap()).unwrap();
        let stderr = std::io::read_to_string(client.0.stderr.take().unwrap()).unwrap();
        Exit { code: status.code(), stdout, stderr: stderr.split_inclusive('\n').skip(1).collect() }
    }
}
