package dev.orrery.engine.vault;

import java.util.List;

/** Where the master key is kept, outside the database. */
public interface KeySource {
  /** The same key always, for a simulation. */
  KeySource FIXED =
      new KeySource() {
        @Override
        public List<byte[]> read() {
          return List.of(newKey());
        }

        @Override
        public void write(List<byte[]> keys) {}

        @Override
        public byte[] newKey() {
          return new byte[Cipher.KEY_BYTES];
        }

        @Override
        public String name() {
          return "the simulation's key";
        }
      };

  /** None if there is none yet; two while a rotation is under way. */
  List<byte[]> read();

  /** Replaces them, durably and all at once. */
  void write(List<byte[]> keys);

  /** Writes the first key, unless another process has just written one. */
  default void create(byte[] key) {
    write(List.of(key));
  }

  byte[] newKey();

  /** For messages. */
  String name();
}
