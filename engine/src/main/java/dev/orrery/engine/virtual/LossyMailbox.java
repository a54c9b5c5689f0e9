package dev.orrery.engine.virtual;

import com.typesafe.config.Config;
import dev.orrery.engine.journal.Resent;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.Envelope;
import org.apache.pekko.dispatch.MailboxType;
import org.apache.pekko.dispatch.MessageQueue;
import org.apache.pekko.dispatch.ProducesMessageQueue;
import org.apache.pekko.dispatch.UnboundedMailbox;
import scala.Option;

/** A mailbox that loses some of the messages that are {@linkplain Resent sent again}. */
public final class LossyMailbox
    implements MailboxType, ProducesMessageQueue<UnboundedMailbox.MessageQueue> {
  /** Called by Pekko. */
  public LossyMailbox(ActorSystem.Settings settings, Config config) {}

  @Override
  public MessageQueue create(Option<ActorRef> owner, Option<ActorSystem> system) {
    Loop loop = LoopScheduler.loopOf(system.get().scheduler());
    return new UnboundedMailbox.MessageQueue() {
      @Override
      public void enqueue(ActorRef receiver, Envelope envelope) {
        if (!(envelope.message() instanceof Resent && loop.losesMessage())) {
          super.enqueue(receiver, envelope);
        }
      }
    };
  }
}
