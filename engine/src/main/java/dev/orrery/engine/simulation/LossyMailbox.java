package dev.orrery.engine.simulation;

import com.typesafe.config.Config;
import dev.orrery.engine.store.journal.RetriedMessage;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import org.apache.pekko.dispatch.ProducesMessageQueue;
import org.apache.pekko.dispatch.UnboundedMailbox;
import scala.Option;

/** A mailbox that loses some of the messages that are {@linkplain RetriedMessage sent again}. */
public final class LossyMailbox
    implements MailboxType, ProducesMessageQueue<UnboundedMailbox.MessageQueue> {
  /** Called by Pekko. */
  public LossyMailbox(ActorSystem.Settings settings, Config config) {}

  @Override
  public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
    EventLoop loop = LoopScheduler.loopOf(system.get().scheduler());
    return new UnboundedMailbox.MessageQueue() {
      @Override
      public void enqueue(ActorRef receiver, Envelope envelope) {
        if (!(envelope.message() instanceof RetriedMessage && loop.losesMessage())) {
          super.enqueue(receiver, envelope);
        }
      }
    };
  }
}
