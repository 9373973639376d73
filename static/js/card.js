// A card of the cataloguing screen: a photo or a burst, and which of its words are ticked.
//
// `present` and `absent` are what people decided, earlier or just now. Any other word is ticked if
// its suggestion is, unless the photo is done. `saved` is the batch of each time that the card was saved here.

const without = (words, others) => words.filter((word) => !others.includes(word));
const union = (...lists) => [...new Set(lists.flat())];

export function newCard({ photos, suggestions }) {
  const [{ keywords, rejected }] = photos;
  return { photos, suggestions, present: [...keywords], absent: [...rejected], saved: [] };
}

export const idsOf = (card) => card.photos.map((photo) => photo.image_id);

export function tickedWords(card) {
  const suggested = card.suggestions.filter((each) => each.ticked && !card.photos[0].is_done).map((each) => each.word);
  return without(union(card.present, suggested), card.absent);
}

/** The words that have no number key: typed ones, and keywords that the photo came with. */
export function otherWords(card) {
  const offered = card.suggestions.map((each) => each.word);
  return without(union(card.photos[0].keywords, card.present), offered);
}

export const addedWords = (card) => without(otherWords(card), card.photos[0].keywords);

export function decide(card, words, isPresent) {
  const [to, from] = isPresent ? ["present", "absent"] : ["absent", "present"];
  card[to] = union(card[to], words);
  card[from] = without(card[from], words);
}

/** Tick exactly these words, but for the keywords that the photo came with, which stay. */
export function copyWords(card, words) {
  decide(card, without(tickedWords(card), union(words, card.photos[0].keywords)), false);
  decide(card, words, true);
}

/** Marks the card as saved, and returns the correction that does so. */
export function save(card, batch) {
  const [ticked, [first]] = [tickedWords(card), card.photos];
  const rejected = without(first.keywords, ticked);
  const lacks = (photo, word) => !photo.keywords.includes(word) || photo.captioned.includes(word);
  const confirmed = ticked.filter((word) => card.photos.some((photo) => lacks(photo, word)));
  card.saved.push({ batch, photos: card.photos, present: card.present });
  card.present = ticked;
  card.photos = card.photos.map((photo) => (
    { ...photo, keywords: without(union(photo.keywords, ticked), rejected), captioned: [], is_done: true }
  ));
  return { action: "save", image_ids: idsOf(card), confirmed, rejected, done: true, batch };
}

/** As it was just before it was last saved. */
export function unsave(card) {
  const { photos, present } = card.saved.pop();
  Object.assign(card, { photos, present });
}

/** Take in what the server now says of the same photos, but keep what was decided here. */
export function renew(card, fresh) {
  const [before] = card.photos;
  const [ticked, unticked] = [without(card.present, before.keywords), without(card.absent, before.rejected)];
  Object.assign(card, newCard(fresh), { saved: card.saved, suggestions: card.suggestions });
  if (card.saved.length) return;
  decide(card, ticked, true);
  decide(card, unticked, false);
}
