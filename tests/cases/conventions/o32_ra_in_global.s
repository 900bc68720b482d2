# A recursive function keeps $ra in one global word.
        .data
keep:   .word 0
        .text
main:   li    $a0, 2
        jal   down
        li    $v0, 10
        syscall
down:   beqz  $a0, done
        sw    $ra, keep
        addiu $a0, $a0, -1
        jal   down
        lw    $ra, keep
done:   jr    $ra
