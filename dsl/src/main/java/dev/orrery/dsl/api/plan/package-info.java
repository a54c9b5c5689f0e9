/** What a blueprint means, whichever dialect it was written in. Every map keeps its order. */
package dev.orrery.dsl.api.plan;
