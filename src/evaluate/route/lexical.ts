import { addTo } from '../../common/collections.js';
import type { SkillText } from '../../common/similarity/fingerprint.js';
import { termsOf, termsOfWord, wordsOf, writingSystemOf } from '../../common/similarity/terms.js';
import { NO_SKILL } from '../cases/case.js';

export interface Route {
  /** A skill's name, or `no-skill`. */
  primary: string;
  /** Would be loaded as well. */
  secondary?: string;
  /** Every skill that fits at all, best first. */
  ranking: RouteMatch[];
}

export interface RouteMatch {
  name: string;
  score: number;
  /** The words of the prompt that its name and description share. */
  words: string[];
}

/** What each skill, by its place, gains from a term. */
type Index = Map<string, { place: number; weight: number }[]>;

export const LOAD_SCORE = 0.4;

const SECONDARY_SHARE = 0.8;
const NAME_WEIGHT = 0.5;
const KIN_WEIGHT = 0.4;
const KIN_LETTERS = 4;
const BODY_WEIGHT = 0.2;
const BODY_CHARACTERS = 10_000;
const USUAL_DESCRIPTION_TERMS = 30;

/**
 * Stands in for the model by matching words. The model sees names and descriptions only, so a body can add to a match
 * but not make one, unless the prompt is in another writing system and the body is all that could speak it.
 */
export function lexicalRouter(skills: SkillText[]): (prompt: string) => Route {
  const listed = indexOf(skills.map(listingWeights));
  const akin = indexOf(skills.map(kinWeights));
  const bodies = indexOf(skills.map(bodyWeights));
  // 1 for a term that one skill has, and less the more have it. A word that is in every body is an everyday one.
  const rarityOf = (term: string): number => {
    const [inListing, inBodies] = [listed.get(term)?.length ?? 0, bodies.get(term)?.length ?? 0];
    const holders = Math.max(1, inListing, (inListing + inBodies) / 2);
    return Math.log((skills.length + 2) / holders) / Math.log(skills.length + 2);
  };
  const systems = skills.map(({ description }) => writingSystemOf(description));
  return (prompt) => {
    const terms = new Map(
      wordsOf(prompt).flatMap((word) => termsOfWord(word).map((term, _, all) => [term, all.length > 1 ? term : word])),
    );
    const system = writingSystemOf(prompt);
    const matches: RouteMatch[] = skills.map(({ name }) => ({ name, score: 0, words: [] }));
    for (const [term, word] of terms) {
      // A long prompt meets more words by chance.
      const worth = rarityOf(term) / Math.sqrt(terms.size);
      // "anxious" is akin to "anxiety". That counts, for less, when no skill has the word itself.
      const holders = listed.get(term) ?? akin.get(term.slice(0, KIN_LETTERS)) ?? [];
      for (const { place, weight } of holders) {
        const match = matches[place] as RouteMatch;
        match.score += (weight * worth) / (listed.has(term) ? 1 : Math.sqrt(holders.length));
        match.words.push(word);
      }
      for (const { place, weight } of bodies.get(term) ?? []) (matches[place] as RouteMatch).score += weight * worth;
    }
    const ranking = matches
      .filter((match, place) => match.words.length > 0 || (match.score > 0 && systems[place] !== system))
      .sort((a, b) => b.score - a.score);
    const [first, second] = ranking.filter(({ score }) => score >= LOAD_SCORE);
    const isClose = first && second && second.score >= SECONDARY_SHARE * first.score;
    return { primary: first?.name ?? NO_SKILL, secondary: isClose ? second.name : undefined, ranking };
  };
}

function listingWeights({ name, description }: SkillText): Map<string, number> {
  const terms = new Set(termsOf(description));
  const weight = Math.min(1, Math.sqrt(USUAL_DESCRIPTION_TERMS / terms.size));
  const weights = new Map([...terms].map((term) => [term, weight]));
  for (const term of termsOf(name)) weights.set(term, weight + NAME_WEIGHT);
  return weights;
}

function kinWeights({ name, description }: SkillText): Map<string, number> {
  return new Map(termsOf(`${name} ${description}`).map((term) => [term.slice(0, KIN_LETTERS), KIN_WEIGHT]));
}

function bodyWeights({ body }: SkillText): Map<string, number> {
  return new Map(termsOf(body.slice(0, BODY_CHARACTERS)).map((term) => [term, BODY_WEIGHT]));
}

function indexOf(skills: Map<string, number>[]): Index {
  const index: Index = new Map();
  skills.forEach((weights, place) => {
    for (const [term, weight] of weights) addTo(index, term, { place, weight });
  });
  return index;
}
