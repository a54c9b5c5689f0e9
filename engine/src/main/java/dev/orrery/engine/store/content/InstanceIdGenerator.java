package dev.orrery.engine.store.content;

import dev.orrery.spi.storage.Storage;

/**
 * Makes instance ids that are unique in the store: a name, and six characters that look random.
 * Random ones would clash at 100,000 instances, so each is a number from the store, scrambled.
 */
public final class InstanceIdGenerator {
  private static final long SIX_CHARACTERS = 2_176_782_336L;

  /** Has no factor in common with 36, so that no two numbers give the same characters. */
  private static final long SCRAMBLER = 1_345_325_473L;

  private static final int LARGEST_BLOCK = 65_536;

  private final Storage storage;
  private int block = 64;
  private long next;
  private long end;

  public InstanceIdGenerator(Storage storage) {
    this.storage = storage;
  }

  /** May block. */
  public synchronized String next(String name) {
    if (next == end) {
      next = storage.reserveNumbers(block);
      end = next + block;
      block = Math.min(block * 4, LARGEST_BLOCK);
    }
    long scrambled = (next++ % SIX_CHARACTERS) * SCRAMBLER % SIX_CHARACTERS;
    return name + "_" + Long.toString(SIX_CHARACTERS + scrambled, 36).substring(1);
  }
}
