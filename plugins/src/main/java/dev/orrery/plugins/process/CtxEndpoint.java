package dev.orrery.plugins.process;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.orrery.plugins.ctx.CtxReply;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where one attempt's {@code ctx} calls arrive: its folder, whose name nobody else is told.
 *
 * <p>A client picks an ID, makes and opens the FIFO {@code .ID.wait}, writes words that each end in
 * NUL to {@code .ID.request}, and writes {@code call FOLDER ID} to the launcher's {@code events}.
 * Then it reads one line from its FIFO, with text escaped for {@code printf %b}:
 *
 * <ul>
 *   <li>{@code print TEXT} or {@code fail TEXT};
 *   <li>{@code file}: the output is in {@code .ID.reply};
 *   <li>{@code save PATH}: copy {@code .ID.reply} there;
 *   <li>nothing: the attempt has ended.
 * </ul>
 */
record CtxEndpoint(Path folder) {
  String url() {
    return "fifo://" + folder;
  }

  /** Answers an event, if it is a call to this endpoint. */
  void serve(String event, JobListener listener) throws InterruptedException {
    String prefix = "call " + folder.getFileName() + " ";
    if (!event.startsWith(prefix) || event.contains("/")) {
      return;
    }
    String call = "." + event.substring(prefix.length());
    String line = "";
    try {
      Path request = folder.resolve(call + ".request");
      byte[] words = Files.readAllBytes(request);
      Files.delete(request);
      try (EncodedReply answer = EncodedReply.to(words, listener)) {
        if (answer.file().isPresent()) {
          answer.file().get().content().copyTo(folder.resolve(call + ".reply"));
        }
        line = answer.line();
      }
    } catch (IOException e) {
      line = EncodedReply.of(new CtxReply.Fail("the call was lost: " + e)).line();
    } finally {
      wake(folder.resolve(call + ".wait"), line);
    }
  }

  /** Fails every call that still waits. No new one must be able to find the folder. */
  void failWaitingCalls() throws IOException {
    try (DirectoryStream<Path> calls = Files.newDirectoryStream(folder, ".*.wait")) {
      calls.forEach(fifo -> wake(fifo, ""));
    }
  }

  /** The FIFO loses its name while the line is in it, so no client can open it and find none. */
  private static void wake(Path fifo, String line) {
    try (RandomAccessFile pipe = Fifos.open(fifo)) {
      Files.delete(fifo);
      pipe.write((line + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      // The script has removed its own folder, and there is no other way to its client.
    }
  }
}
