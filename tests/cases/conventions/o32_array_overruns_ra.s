# The loop fills one word too many, through a pointer.
main:   jal   fill
        li    $v0, 10
        syscall
fill:   addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        move  $t0, $sp
        li    $t1, 4
again:  sw    $t1, 0($t0)
        addiu $t0, $t0, 4
        addiu $t1, $t1, -1
        bgtz  $t1, again
        lw    $ra, 12($sp)
        addiu $sp, $sp, 16
        jr    $ra
