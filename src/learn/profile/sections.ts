import type { Section } from '../../store/profile.js';

export const PROFILE_FILES = ['voice.yaml', 'profile.yaml'] as const;

export type ProfileFile = (typeof PROFILE_FILES)[number];

interface About {
  file: ProfileFile;
  /** Other words that people type for it. */
  aliases: string[];
}

export const SECTIONS: Record<Section, About> = {
  language: { file: 'voice.yaml', aliases: ['languages'] },
  length: { file: 'voice.yaml', aliases: [] },
  use: { file: 'voice.yaml', aliases: ['voice', 'wording', 'style', 'tone'] },
  avoid: { file: 'voice.yaml', aliases: [] },
  private: { file: 'voice.yaml', aliases: [] },
  expertise: { file: 'profile.yaml', aliases: ['expert'] },
  learning: { file: 'profile.yaml', aliases: [] },
  interests: { file: 'profile.yaml', aliases: ['interest'] },
  likes: { file: 'profile.yaml', aliases: ['like'] },
  dislikes: { file: 'profile.yaml', aliases: ['dislike'] },
};

export const SECTION_NAMES = Object.keys(SECTIONS) as Section[];

export function sectionNamed(word: string): Section | undefined {
  const wanted = word.trim().toLowerCase();
  return SECTION_NAMES.find((section) => section === wanted || SECTIONS[section].aliases.includes(wanted));
}
