/** Questions about what happened, answered by replaying a deployment's journal. */
package dev.orrery.api.audit;
