package dev.orrery.engine.store.content;

import static java.util.Objects.requireNonNull;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.seal.ExecutionDigest;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.workflow.Schedule;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The large things that events name by digest. They never change, so recent ones stay decoded. */
public final class ContentStore {
  private final Blobs blobs;
  private final DecodedContent recent = new DecodedContent();

  public ContentStore(Blobs blobs) {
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

  public Digest put(StoredFileList files) {
    return put(files, StoredJson.write(files));
  }

  /** Only an audit reads an execution digest again, so it is not remembered. */
  public Digest put(ExecutionDigest digest) {
    return blobs.put(StoredJson.write(digest));
  }

  public Digest put(StoredInputs inputs) {
    return blobs.put(StoredJson.write(inputs));
  }

  private Digest put(Object decoded, byte[] content) {
    Digest digest = blobs.put(content);
    recent.put(digest, decoded);
    return digest;
  }

  public Digest putFile(byte[] content) {
    return blobs.put(content);
  }

  /** Stores files of any size, and gives their list, which is not stored yet. */
  public StoredFileList putFiles(Map<String, FileContent> files) {
    try {
      Iterator<Digest> digests = blobs.putFiles(List.copyOf(files.values())).iterator();
      NavigableMap<String, Digest> list = new TreeMap<>();
      files.keySet().forEach(name -> list.put(name, digests.next()));
      return new StoredFileList(list)
          .withExecutable(name -> requireNonNull(files.get(name)).isExecutable());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static Refusal unreadable(IOException cause) {
    String what =
        cause instanceof FileSystemException named
            ? "%s (%s)".formatted(named.getFile(), cause.getClass().getSimpleName())
            : "the files: " + cause.getMessage();
    return new Refusal(Refusal.Reason.INVALID, "cannot read " + what, cause);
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

  public ExecutionDigest executionDigest(Digest digest) {
    return StoredJson.read(content(digest), ExecutionDigest.class);
  }

  public StoredInputs inputs(Digest digest) {
    return StoredJson.read(content(digest), StoredInputs.class);
  }

  /** A stored record of a type that lies above this package. */
  public <T> T read(Digest digest, Class<T> type) {
    return get(digest, type, content -> StoredJson.read(content, type));
  }

  public StoredFileList files(Digest list) {
    return get(
        list, StoredFileList.class, content -> StoredJson.read(content, StoredFileList.class));
  }

  /** By path. Each is a {@link FileContent}, and is read only when asked for. */
  public Map<String, Supplier<byte[]>> contents(StoredFileList list) {
    Map<String, Supplier<byte[]>> contents = new TreeMap<>();
    list.files().keySet().forEach(name -> contents.put(name, fileIn(list, name)));
    return contents;
  }

  /** One of the files in a stored list. */
  public Optional<FileContent> fileContent(Digest list, String path) {
    StoredFileList files = files(list);
    return files.nameOf(path).map(name -> fileIn(files, name));
  }

  /** The same, read whole. */
  public Optional<byte[]> file(Digest list, String path) {
    return fileContent(list, path).map(FileContent::get);
  }

  private FileContent fileIn(StoredFileList list, String name) {
    return fileContent(requireNonNull(list.files().get(name)), list.isExecutable(name));
  }

  /** Stored content of any size, which is checked against its digest as it is read. */
  public FileContent fileContent(Digest digest, boolean executable) {
    return new StoredFile(
        digest,
        executable,
        () ->
            recent.get(
                digest,
                FileContent.class,
                () -> blobs.getFile(digest).orElseThrow(() -> damaged(digest))));
  }

  private <T> T get(Digest digest, Class<T> type, Function<byte[], T> decode) {
    return recent.get(
        digest,
        type,
        () -> {
          byte[] content = content(digest);
          return RememberingBlobs.decodedIn(blobs, digest, type, () -> decode.apply(content));
        });
  }

  /** Stored bytes, checked against their digest. */
  public byte[] content(Digest digest) {
    return blobs
        .get(digest)
        .filter(found -> Digest.of(found).equals(digest))
        .orElseThrow(() -> damaged(digest));
  }

  /** Refuses content that is missing or changed, whatever its size. */
  public void verify(Digest digest) {
    try {
      if (!Digest.of(blobs.getFile(digest).orElseThrow(() -> damaged(digest))).equals(digest)) {
        throw damaged(digest);
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public static Refusal damaged(Digest digest) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        "the stored content %s is missing or changed; restore a backup to a new store"
            .formatted(digest));
  }
}
