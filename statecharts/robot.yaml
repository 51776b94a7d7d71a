# The robot's behaviour. `transitions` runs this file, and `ttt-pi chart` draws it.
#
#   entry, exit   actions, which never block
#   activity      work that runs while the state is active and is cancelled when it is left;
#                 it ends by sending an event
#   events        event: the first line whose guard (`if`) holds runs its actions (`do`) and goes
#                 `to` a state; with no `to` it stays. What a state leaves unhandled goes to its
#                 parent.
#
# Buttons send mode, square, go and stop; holding sends mode_held, square_held, and after 3 s,
# square_held_long. The panel sends those too, and order, choose_game, calibrate, take_back, jog,
# override and choose.
#
# The arm starts only after a look that found the table clear, or in park_unwatched.
version: 1
initial: operating

states:
  operating:
    initial: starting
    events:
      stop: {to: stopped}
      failed: {do: note_trouble, to: fault}
      hand_seen: {do: note_trouble, to: blocked}
    states:
      starting:
        entry: [relax_arm, signal_busy]
        activity: start_up
        events:
          ready: {to: idle}
          game_found: {to: offer_resume}

      idle:
        entry: [relax_arm, drop_job, show_menu]
        activity: watch_table
        events:
          mode: {do: [clear_done, next_mode]}
          mode_held: {do: next_level}
          square:
            - {if: mode_is_puzzle, do: next_grade}
            - {do: next_first_square}
          square_held:
            - {if: mode_is_play, do: choose_game}
            - {do: next_spare}
          choose_game: {do: choose_game}
          go:
            - {if: mode_is_not_offered, do: refuse_mode}
            - {if: mode_is_calibrate, to: calibrating}
            - {if: mode_is_puzzle, to: find_puzzle}
            - {if: mode_needs_choices, do: [clear_done, begin_choices], to: choosing}
            - {do: begin_job, to: working}
          order: {do: begin_job, to: working}
          calibrate: {if: has_servos, to: calibrating}
          jog: {if: has_servos, do: [clear_done, note_jog], to: jogging}

      choosing:
        activity: watch_table
        events:
          mode: {do: switch_colour}
          mode_held: {to: idle}
          square: {do: next_cell}
          square_held: {do: next_spare}
          go:
            - {if: is_last_choice, do: [confirm_choice, begin_job], to: working}
            - {do: confirm_choice}

      find_puzzle:
        entry: [drop_job, clear_done, signal_busy]
        activity: find_puzzle
        events:
          order: {do: begin_job, to: working}
          trouble: {do: note_refusal, to: idle}

      # From GO to the lamp.
      working:
        initial: confirm_clear
        entry: [clear_done, signal_busy, start_clock]
        events:
          trouble: {do: note_trouble, to: ask}
          turn_doubtful:
            - {if: one_rotation_fits, do: accept_rotation, to: confirm_clear}
            - {to: confirm_turn}
          misaligned: {to: check_realign}
          lost_sight: {do: relax_arm, to: confirm_clear}
          lost_pose: {to: confirm_clear}
        states:
          confirm_clear:
            activity: confirm_clear
            events:
              clear: {to: park}

          park:
            activity: park_arm
            events:
              parked:
                - {if: has_goal, to: verify}
                - {to: first_look}
              hand_seen: {if: is_slowed, do: note_cannot_park, to: park_blocked}

          # Moving without sight: for an arm that takes itself for a hand, even after an override.
          park_unwatched:
            activity: park_unwatched
            events:
              parked: {to: confirm_clear}

          locate_board:
            initial: first_look
            activity: read_board
            events:
              seen:
                - {if: was_tampered, do: [accept_move, begin_repair], to: repair}
                - {if: is_unexplained, do: note_unexplained, to: ask}
                - {do: accept_move, to: think}
            states:
              first_look:
              reply_look:
                events:
                  seen: {if: is_unchanged, do: note_no_move, to: ask}

          think:
            activity: decide
            events:
              decided: {do: begin_goal, to: move}
              swapped: {do: begin_repair, to: repair}
              chosen: {do: accept_option, to: think}
              refuted: {do: restore_puzzle, to: move}
              persons_turn: {to: await_human}
              persons_choice: {to: await_choice}
              finished: {to: game_over}

          move:
            activity: transfer_piece
            events:
              moved: {to: verify}

          repair:
            activity: transfer_piece
            events:
              moved: {to: verify}

          check_realign:
            activity: confirm_clear
            events:
              clear: {to: realign}

          realign:
            entry: signal_realigning
            activity: realign
            events:
              step_done: {to: verify}

          verify:
            activity: check_table
            events:
              passed:
                - {if: is_robots_turn, do: end_goal, to: think}
                - {if: is_persons_turn, do: [end_goal, light_done, full_speed], to: await_human}
                - {if: is_persons_choice, do: [end_goal, light_done, full_speed], to: await_choice}
                - {if: is_game, do: [end_goal, light_done, full_speed], to: game_over}
                - {do: [end_goal, light_done, full_speed], to: idle}
              differs:
                - {if: is_out_of_tries, do: note_out_of_tries, to: ask}
                - {if: is_repairing, to: repair}
                - {to: move}

      # The arm is limp, and stays so until a person has acted.
      waiting:
        initial: await_human
        entry: relax_arm
        events:
          go: {do: renew_tries, to: working}
          mode_held: {do: clear_done, to: idle}
          order: {do: [drop_job, begin_job], to: working}
          choose_game: {do: [drop_job, clear_done, choose_game], to: idle}
        states:
          await_human:
            entry: signal_your_turn
            activity: watch_table
            events:
              go: {to: reply_look}
              board_changed: {if: is_hands_free, to: reply_look}
              take_back: {if: can_take_back, do: take_back, to: working}

          # An opening rule lets the person choose a colour, or the like.
          await_choice:
            entry: offer_option
            activity: watch_table
            events:
              mode: &next_option {do: [next_option, offer_option]}
              square: *next_option
              go: &choose {do: accept_option, to: working}
              choose: *choose
              take_back: {if: can_take_back, do: take_back, to: working}

          ask:
            entry: signal_trouble
            activity: watch_table
            events:
              board_changed: {if: awaits_hands_free_move, to: working}

          # GO only looks again. An override takes what is seen for part of the table.
          obstructed:
            initial: blocked
            events:
              go:
                - {if: calibration_was_cut_short, to: check_sheet}
                - {if: has_job, do: renew_tries, to: working}
                - {to: idle}
            states:
              blocked:
                entry: signal_trouble
                activity: watch_table
                events:
                  board_changed: {if: awaits_hands_free_move, to: working}
                  square_held: {to: warning}
                  override: &override
                    - {if: calibration_was_cut_short, do: [accept_table, slow_down], to: check_sheet}
                    - {if: has_job, do: [accept_table, slow_down, renew_tries], to: working}
                    - {do: [accept_table, slow_down], to: idle}
              warning:
                entry: signal_warning
                activity: time_warning
                events:
                  square_held: {to: warning}
                  square_held_long: *override
                  step_done: {to: blocked}
              park_blocked:
                entry: signal_trouble
                activity: watch_table
                events:
                  square_held: {to: park_warning}
                  override: {to: park_unwatched}
              park_warning:
                entry: signal_warning
                activity: time_warning
                events:
                  square_held: {to: park_warning}
                  square_held_long: {to: park_unwatched}
                  step_done: {to: park_blocked}

          # The board was turned unseen, and its pieces do not show which way.
          confirm_turn:
            entry: offer_rotation
            activity: watch_table
            events:
              go: {do: accept_rotation, to: working}
              square: {do: [next_rotation, offer_rotation]}

          game_over:
            entry: [finish_game, signal_result]
            activity: watch_table
            events:
              go:
                - {if: is_second_press, do: signal_result}
                - {if: is_puzzle, do: note_grade, to: find_puzzle}
                - {do: begin_clearing, to: working}
              take_back: {if: can_take_back, do: take_back, to: working}

          offer_resume:
            entry: offer_game
            activity: compare_table
            events:
              compared: {do: offer_game}

      jogging:
        initial: check_jog
        events:
          mode_held: {to: idle}
        states:
          check_jog:
            activity: confirm_clear
            events:
              clear: {to: turning}
          turning:
            activity: jog_joint
            events:
              step_done: {to: holding}
          holding:
            activity: rest_limit
            events:
              jog: {do: note_jog, to: check_jog}
              step_done: {to: idle}

      calibrating:
        initial: await_sheet
        entry: [clear_done, begin_calibration]
        exit: end_calibration
        events:
          mode_held: {to: idle}
        states:
          await_sheet:
            entry: ask_for_sheet
            events:
              go: {to: check_sheet}
          check_sheet:
            entry: signal_busy
            activity: confirm_sheet_clear
            events:
              clear: {to: probe_joints}
          probe_joints:
            activity: probe_joints
            events:
              step_done: {to: survey}
          survey:
            activity: survey
            events:
              step_done: {to: await_piece}
          await_piece:
            entry: [relax_arm, ask_for_piece]
            events:
              go: {to: check_piece}
          check_piece:
            entry: signal_busy
            activity: confirm_sheet_clear
            events:
              clear: {to: practise}
          practise:
            activity: practise
            events:
              step_done: {to: examine}
              trouble: {to: await_piece}
          examine:
            activity: examine
            events:
              step_done: {to: verdict}
              trouble: {to: await_piece}
          verdict:
            entry: [relax_arm, full_speed, signal_verdict]
            events:
              go: {to: idle}

  # Pulses and magnet are off in both, but the eyes are not. Only a button leaves them.
  halted:
    initial: stopped
    entry: [make_safe, clear_done]
    events:
      go:
        - {if: calibration_was_cut_short, to: check_sheet}
        - {if: has_job, do: renew_tries, to: working}
        - {to: starting}
      mode_held: {to: idle}
    states:
      stopped:
        entry: signal_stopped
        activity: keep_looking
      fault:
        entry: signal_trouble
        activity: watch_fault
        events:
          mended: {do: signal_mended}
