package dev.orrery.engine.archive;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.engine.journal.StoredJson;
import dev.orrery.engine.seal.Tally;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.workflow.Schedule;
import java.lang.ref.SoftReference;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The large things that events name by digest. They never change, so recent ones stay decoded. */
public final class Archive {
  private static final int REMEMBERED = 64;

  private record Key(Digest digest, Class<?> type) {}

  private final Blobs blobs;
  private final Map<Key, SoftReference<Object>> recent =
      Collections.synchronizedMap(
          new LinkedHashMap<>(REMEMBERED, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Key, SoftReference<Object>> eldest) {
              return size() > REMEMBERED;
            }
          });

  public Archive(Blobs blobs) {
    this.blobs = blobs;
  }

  public Digest put(Plan plan) {
    return put(plan, StoredPlans.write(plan));
  }

  public Digest put(Topology topology) {
    return put(new Layout(topology), StoredPlans.write(topology));
  }

  public Digest put(Schedule schedule) {
    return put(schedule, StoredJson.write(StoredSchedule.of(schedule)));
  }

  public Digest put(FileList files) {
    return put(files, StoredJson.write(files));
  }

  /** Only an audit reads a tally again, so it is not remembered. */
  public Digest put(Tally tally) {
    return blobs.put(StoredJson.write(tally));
  }

  private Digest put(Object decoded, byte[] content) {
    Digest digest = blobs.put(content);
    recent.put(new Key(digest, decoded.getClass()), new SoftReference<>(decoded));
    return digest;
  }

  public Digest putFile(byte[] content) {
    return blobs.put(content);
  }

  public Plan plan(Digest digest) {
    return get(digest, Plan.class, StoredPlans::readPlan);
  }

  public Layout layout(Digest topology) {
    return get(topology, Layout.class, content -> new Layout(StoredPlans.readTopology(content)));
  }

  public Schedule schedule(Digest digest) {
    return get(
        digest,
        Schedule.class,
        content -> StoredJson.read(content, StoredSchedule.class).toSchedule());
  }

  public Tally tally(Digest digest) {
    return StoredJson.read(content(digest), Tally.class);
  }

  public FileList files(Digest list) {
    return get(list, FileList.class, content -> StoredJson.read(content, FileList.class));
  }

  /** By path. Each is read only when asked for. */
  public Map<String, Supplier<byte[]>> contents(FileList list) {
    Map<String, Supplier<byte[]>> contents = new TreeMap<>();
    list.files().forEach((name, digest) -> contents.put(name, () -> content(digest)));
    return contents;
  }

  /** One of the files in a stored list. */
  public Optional<byte[]> file(Digest list, String path) {
    return files(list)
        .find(path)
        .map(digest -> get(digest, byte[].class, Function.identity()).clone());
  }

  private <T> T get(Digest digest, Class<T> type, Function<byte[], T> decode) {
    Key key = new Key(digest, type);
    Object remembered = Optional.ofNullable(recent.get(key)).map(SoftReference::get).orElse(null);
    if (remembered != null) {
      return type.cast(remembered);
    }
    T decoded = decode.apply(content(digest));
    recent.put(key, new SoftReference<>(decoded));
    return decoded;
  }

  /** Stored bytes, checked against their digest. */
  public byte[] content(Digest digest) {
    return blobs
        .get(digest)
        .filter(found -> Digest.of(found).equals(digest))
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Reason.DAMAGED,
                    "the stored content %s is missing or changed; restore a backup to a new store"
                        .formatted(digest)));
  }
}
