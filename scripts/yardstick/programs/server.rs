// SPDX-License-Identifier: GPL-2.0
//! A key-value server of the usual shape: a task for each client, shared maps, and a channel.
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;

struct Entry {
    value: String,
    hits: u64,
    written: Instant,
}

#[derive(Default)]
struct Store {
    entries: HashMap<String, Entry>,
    recent: VecDeque<String>,
    misses: u64,
}

enum Event {
    Served { client: u64, bytes: usize },
    Left(u64),
}

impl Store {
    fn answer(&mut self, line: &str) -> String {
        match *line.split_whitespace().collect::<Vec<_>>() {
            ["set", key, value] => {
                let entry = Entry { value: value.into(), hits: 0, written: Instant::now() };
                self.entries.insert(key.into(), entry);
                self.recent.push_back(key.into());
                if self.recent.len() > 1000 {
                    self.recent.pop_front().map(|old| self.entries.remove(&old));
                }
                "ok\n".into()
            }
            ["get", key] if self.entries.contains_key(key) => {
                let entry = self.entries.get_mut(key).unwrap();
                entry.hits += 1;
                format!("{} {} {:?}\n", entry.value, entry.hits, entry.written.elapsed())
            }
            _ => {
                self.misses += 1;
                format!("miss {}\n", self.misses)
            }
        }
    }
}

async fn talk(client: u64, socket: TcpStream, store: Arc<Mutex<Store>>,
              events: mpsc::Sender<Event>) -> io::Result<()> {
    let (reader, mut writer) = socket.into_split();
    let mut lines = BufReader::new(reader).lines();
    while let Some(line) = tokio::time::timeout(Duration::from_secs(9), lines.next_line()).await?? {
        let reply = store.lock().unwrap().answer(&line);
        writer.write_all(reply.as_bytes()).await?;
        events.send(Event::Served { client, bytes: reply.len() }).await.ok();
    }
    events.send(Event::Left(client)).await.ok();
    Ok(())
}

async fn account(mut events: mpsc::Receiver<Event>) {
    let mut totals = BTreeMap::<u64, usize>::new();
    while let Some(event) = events.recv().await {
        match event {
            Event::Served { client, bytes } => *totals.entry(client).or_default() += bytes,
            Event::Left(client) => println!("{client}: {:?}", totals.remove(&client)),
        }
    }
}

pub fn serve() -> io::Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let store = Arc::new(Mutex::new(Store::default()));
        let (sender, receiver) = mpsc::channel(64);
        tokio::spawn(account(receiver));
        for client in 0.. {
            let (socket, _) = listener.accept().await?;
            tokio::spawn(talk(client, socket, store.clone(), sender.clone()));
        }
        Ok(())
    })
}
