package dev.orrery.engine.store.vault;

import java.util.List;

/** Where the master key is kept, outside the database. */
public interface MasterKeySource {
  /** The same key always, for a simulation. */
  MasterKeySource FIXED =
      new MasterKeySource() {
        @Override
        public List<byte[]> read() {
          return List.of(newKey());
        }

        @Override
        public void add(byte[] key) {}

        @Override
        public byte[] newKey() {
          return new byte[ValueCipher.KEY_BYTES];
        }

        @Override
        public String name() {
          return "the simulation's key";
        }
      };

  /** The newest first; none if there is none yet. */
  List<byte[]> read();

  /** Puts a key before the others, durably. */
  void add(byte[] key);

  /** Writes the first key, unless another process has just written one. */
  default void create(byte[] key) {
    add(key);
  }

  byte[] newKey();

  /** For messages. */
  String name();
}
