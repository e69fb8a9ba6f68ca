//! The rooms that this process has clients in, each kept up to date by one task.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::timeout;

use super::snapshot::Snapshot;
use crate::store::{Change, Store, now};

/// A room is also read this often without word of a change, which a silently broken connection would not bring.
const REREAD: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub enum State {
    #[default]
    Loading,
    Open(Arc<Snapshot>),
    /// Deleted or expired.
    Gone,
}

/// A watch holds only its latest value, so a slow client skips ahead, and nothing queues for it.
#[derive(Default)]
struct Room {
    state: watch::Sender<State>,
    class: watch::Sender<()>,
    stale: Notify,
}

pub struct Subscription {
    pub state: watch::Receiver<State>,
    /// Changes with the participants and their answers.
    pub class: watch::Receiver<()>,
    pub is_stopping: watch::Receiver<bool>,
}

pub struct Live {
    pub(super) store: Arc<Store>,
    rooms: Mutex<HashMap<String, Arc<Room>>>,
    is_stopping: watch::Sender<bool>,
}

impl Live {
    pub fn start(store: Arc<Store>) -> Arc<Self> {
        let mut changes = store.changes();
        let live = Arc::new(Self { store, rooms: Mutex::default(), is_stopping: watch::Sender::default() });
        let listening = live.clone();
        tokio::spawn(async move {
            loop {
                listening.pass_on(changes.recv().await.unwrap_or(Change::Unknown));
            }
        });
        live
    }

    /// Ends every stream, so that its client finds another process or waits for this one to return.
    pub fn stop(&self) {
        self.is_stopping.send_replace(true);
    }

    fn pass_on(&self, change: Change) {
        let rooms = self.rooms.lock();
        match change {
            Change::Room(id) => rooms.get(&id).into_iter().for_each(|room| room.stale.notify_one()),
            Change::Class(id) => rooms.get(&id).into_iter().for_each(|room| room.class.send_replace(())),
            Change::Unknown => rooms.values().for_each(|room| {
                room.stale.notify_one();
                room.class.send_replace(());
            }),
        }
    }

    pub(super) fn subscribe(self: &Arc<Self>, id: &str) -> Subscription {
        let mut rooms = self.rooms.lock();
        let room = rooms.entry(id.into()).or_insert_with(|| {
            let room = Arc::<Room>::default();
            tokio::spawn(self.clone().keep_up(id.into(), room.clone()));
            room
        });
        let is_stopping = self.is_stopping.subscribe();
        Subscription { state: room.state.subscribe(), class: room.class.subscribe(), is_stopping }
    }

    /// Under the same lock as `subscribe`, so that nobody joins a room whose task has ended.
    fn forget_if_empty(&self, id: &str, room: &Room) -> bool {
        let mut rooms = self.rooms.lock();
        room.state.is_closed() && rooms.remove(id).is_some()
    }

    async fn keep_up(self: Arc<Self>, id: String, room: Arc<Room>) {
        let mut last = Arc::<Snapshot>::default();
        while !self.forget_if_empty(&id, &room) {
            let patience = match last.next(&self.store, &id).await {
                Ok(Some(next)) => {
                    last = Arc::new(next);
                    room.state.send_replace(State::Open(last.clone()));
                    REREAD.min(Duration::from_millis((last.expires_at - now()).max(1) as u64))
                }
                Ok(None) => {
                    room.state.send_replace(State::Gone);
                    REREAD
                }
                Err(error) => {
                    tracing::warn!("cannot read a room: {error:?}");
                    RETRY
                }
            };
            if timeout(patience, room.stale.notified()).await.is_err() {
                room.class.send_replace(());
            }
        }
    }
}
