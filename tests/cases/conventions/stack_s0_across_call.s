# No register is preserved here, not even $s0.
main:   move  $fp, $sp
        li    $s0, 1
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   answer
        add   $a0, $a0, $s0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
answer: move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 42
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
