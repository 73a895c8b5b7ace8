//! A map that keeps its keys in order of last insertion, so that the oldest can be dropped first
//! and so that hashing never decides an order.

use std::hash::Hash;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) type OrderedMap<K, V> = hashlink::LinkedHashMap<K, V, ahash::RandomState>;

/// Drops entries from the old end for as long as they have expired.
pub(crate) fn expire<K: Hash + Eq, V>(
    map: &mut OrderedMap<K, V>,
    has_expired: impl Fn(&V) -> bool,
) {
    while map.front().is_some_and(|(_, value)| has_expired(value)) {
        map.pop_front();
    }
}

/// Returns the entry for a key, creating it if need be, and makes it the newest.
pub(crate) fn touch<K: Hash + Eq, V: Default>(map: &mut OrderedMap<K, V>, key: K) -> &mut V {
    match map.entry(key) {
        hashlink::linked_hash_map::Entry::Occupied(mut entry) => {
            entry.to_back();
            entry.into_mut()
        }
        hashlink::linked_hash_map::Entry::Vacant(entry) => entry.insert(V::default()),
    }
}

/// Like `touch`, but drops the oldest entries to keep the map within a limit.
pub(crate) fn touch_within<K: Hash + Eq, V: Default>(
    map: &mut OrderedMap<K, V>,
    key: K,
    limit: usize,
) -> &mut V {
    while map.len() >= limit.max(1) && !map.contains_key(&key) {
        map.pop_front();
    }
    touch(map, key)
}

/// Stores the map as a list of pairs, since JSON has only unordered maps with text keys.
pub(crate) fn serialize<K: Serialize, V: Serialize, S: Serializer>(
    map: &OrderedMap<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map)
}

pub(crate) fn deserialize<'de, K, V, D>(deserializer: D) -> Result<OrderedMap<K, V>, D::Error>
where
    K: Deserialize<'de> + Hash + Eq,
    V: Deserialize<'de>,
    D: Deserializer<'de>,
{
    Ok(Vec::deserialize(deserializer)?.into_iter().collect())
}
