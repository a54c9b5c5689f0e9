package dev.orrery.engine.store.content;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.spi.storage.Blobs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A blueprint as it would be stored, worked out without storing it.
 *
 * @param plan the digest that its plan would have
 * @param files the digest that {@code list} would have
 * @param leftOut the paths of its inputs files and keys, which an earlier upload may have
 */
public record BlueprintDraft(Digest plan, Digest files, StoredFileList list, Set<String> leftOut) {
  public static BlueprintDraft of(CompiledBundle compiled) {
    ContentStore scratch = new ContentStore(new LastOnly());
    Digest plan = scratch.put(compiled.plan());
    Digest files = BlueprintFiles.store(compiled, scratch);
    return new BlueprintDraft(plan, files, scratch.files(files), compiled.bundle().leftOut());
  }

  /** Whether that upload has this plan and these files. One of 0.1.0 has no execute bits. */
  public boolean matches(BlueprintInfo uploaded, ContentStore contents) {
    if (!uploaded.plan().equals(plan)) {
      return false;
    }
    StoredFileList stored = contents.files(uploaded.files()).without(leftOut);
    return stored.files().equals(list.files())
        && (stored.executable().isEmpty() || stored.executable().equals(list.executable()));
  }

  /** The list is written last, and the files that it names may be too large to hold. */
  private static final class LastOnly implements Blobs {
    private byte[] last = {};

    @Override
    public Digest put(byte[] content) {
      last = content;
      return Digest.of(content);
    }

    @Override
    public List<Digest> putFiles(List<FileContent> files) throws IOException {
      List<Digest> digests = new ArrayList<>();
      for (FileContent file : files) {
        digests.add(Digest.of(file));
      }
      return digests;
    }

    @Override
    public Optional<byte[]> get(Digest digest) {
      return Optional.of(last).filter(content -> Digest.of(content).equals(digest));
    }
  }
}
